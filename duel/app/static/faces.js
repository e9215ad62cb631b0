// Draws the faces that app/game.py describes: playing cards, numbered cards, dice and a wheel.

const SUITS = { // each in a square from -10 to 10
  hearts: "M0 10C-3 5-10 1-10-4A5.2 5.2 0 0 1 0-5.5A5.2 5.2 0 0 1 10-4C10 1 3 5 0 10Z",
  diamonds: "M0-10Q3.5-4.5 8 0Q3.5 4.5 0 10Q-3.5 4.5-8 0Q-3.5-4.5 0-10Z",
  spades: "M0-10C3-5 9.5-2 9.5 2.5A4.5 4.5 0 0 1 1 4.5Q1.3 8 3.5 10H-3.5Q-1.3 8-1 4.5A4.5 4.5 0 0 1-9.5 2.5C-9.5-2-3-5 0-10Z",
  clubs: "M-3-2A4.6 4.6 0 1 1 3-2A4.6 4.6 0 1 1 1 4Q1.3 8 3.5 10H-3.5Q-1.3 8-1 4A4.6 4.6 0 1 1-3-2Z",
};
const COURTS = {
  J: { name: "jack", hat: "M-15-22Q-13-36 2-34L16-40L12-31Q16-28 15-22Z" },
  Q: { name: "queen", hat: "M-12-22L-15-33Q-9-27-7-35Q-3-29 0-39Q3-29 7-35Q9-27 15-33L12-22Z" },
  K: { name: "king", hat: "M-13-22L-15-38L-7-30L0-40L7-30L15-38L13-22Z" },
};
const pairs = (...rows) => rows.flatMap((y) => [[-1, y], [1, y]]);
const middle = (...rows) => rows.map((y) => [0, y]);
const [THREE_ROWS, FOUR_ROWS] = [pairs(-1, 0, 1), pairs(-1, -1 / 3, 1 / 3, 1)];
const PIPS = [[], middle(0), middle(-1, 1), middle(-1, 0, 1), pairs(-1, 1), [...pairs(-1, 1), [0, 0]], THREE_ROWS,
  [...THREE_ROWS, [0, -0.5]], [...THREE_ROWS, ...middle(-0.5, 0.5)], [...FOUR_ROWS, [0, 0]], [...FOUR_ROWS, ...middle(-2 / 3, 2 / 3)]];
const SPOTS = { ...PIPS, 2: [[-1, 1], [1, -1]], 3: [[-1, 1], [0, 0], [1, -1]] };

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const box = (width, height, kind, rx = 8) => shape("rect", { x: -width / 2, y: -height / 2, width, height, rx, class: kind });
const writing = (text, x, y, size) => shape("text", { x, y, "font-size": size }, text);
const pip = (suit, x, y, size) => shape("path", { d: SUITS[suit], transform: `translate(${x} ${y}) scale(${size}) rotate(${y > 1 ? 180 : 0})` });
const bothWays = (draw) => [0, 180].map((turn) => shape("g", { transform: `rotate(${turn})` }, ...draw()));
const written = (value) => String(value).replace(/^0?(.*)\.5$/, "$1½");
const large = (value, size) => writing(written(value), 0, 0, Math.min(size, (2.1 * size) / written(value).length));

function playing({ rank, suit, value }) {
  const corners = bothWays(() => [writing(rank, rank[1] ? -34 : -36, -55, rank[1] ? 17 : 23), pip(suit, -36, -33, 0.7)]);
  const worth = !["1", "10", rank].includes(String(value)) ? [writing(written(value), 36, -56, 16)] : [];
  if (rank === "A") return [...corners, ...worth, pip(suit, 0, 0, 2.4)];
  if (!COURTS[rank]) return [...corners, ...PIPS[rank].map(([x, y]) => pip(suit, 16 * x, 43 * y, 0.92))];
  const figure = bothWays(() => [
    shape("path", { d: "M-24 0Q-22-11-8-12H8Q22-11 24 0Z" }),
    shape("circle", { cy: -21, r: 9.5, class: "skin" }),
    shape("path", { d: "M-4-22v1M4-22v1M-3-17q3 2 6 0", class: "features" }),
    shape("path", { d: COURTS[rank].hat, transform: "translate(0 -7) scale(0.85)", class: "gold" }),
  ]);
  return [box(52, 96, "frame", 3), ...figure, ...corners, ...worth];
}

const DRAWN = {
  playing: (face) => [box(98, 138, "paper"), ...playing(face)],
  numbered: ({ value }) => [box(98, 138, "paper"), box(80, 120, "frame", 4), large(value, 52)],
  back: () => [box(98, 138, "paper"), box(84, 124, "backing", 4),
    ...[-40, -20, 0, 20, 40].flatMap((y) => [-24, -8, 8, 24].map((x) => pip("diamonds", x, y, 0.9)))],
  spots: ({ value }) => [box(94, 94, "paper", 18), ...SPOTS[value].map(([x, y]) => shape("circle", { cx: 24 * x, cy: 24 * y, r: 9 }))],
  die: ({ value }) => [shape("path", { d: "M0-52L47-26V26L0 52L-47 26V-26Z", class: "paper" }),
    shape("path", { d: "M0-52L-47-26L-38 27L0-42L38 27L47-26M0-52V-42M-47 26L-38 27H38L47 26M-38 27L0 52L38 27", class: "facets" }), large(value, 36)],
  wheel: ({ value }) => [shape("circle", { r: 48, class: "paper" }), shape("circle", { r: 39, pathLength: 20, class: "sectors" }),
    shape("path", { d: "M-8-56H8L0-36Z" }), large(value, 36)],
  cup: () => [shape("path", { d: "M-30-46H30L44 46H-44Z", class: "backing" }), large("?", 46)],
};

export function faceName({ kind, rank, suit, value }) {
  if (value === undefined) return "hidden";
  return kind === "playing" ? `${COURTS[rank]?.name ?? (rank === "A" ? "ace" : rank)} of ${suit}` : written(value);
}

export const drawFace = (face) =>
  shape("svg", { viewBox: "-50 -70 100 140", class: `face ${face.kind} ${face.suit ?? ""}`, role: "img", "aria-label": faceName(face) },
    ...DRAWN[face.kind](face));
