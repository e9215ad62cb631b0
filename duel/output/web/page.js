// Hands the data in the report to its components.

mountHeatmaps(document);

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

// A browser may forbid storage, as in the preview of an attachment. Only a reload needs it.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

const tables = document.getElementById("tables");
if (tables) {
  unpack(tables.textContent).then((game) => {
    const key = `hand under ${game.rules}`;
    mountAdviser(document.getElementById("controls"), game, {
      saved: withStorage((storage) => JSON.parse(storage.getItem(key))),
      onChange: (hand) => withStorage((storage) => storage.setItem(key, JSON.stringify(hand))),
    });
  });
}
