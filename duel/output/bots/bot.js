@HEADER@
//
//     const stands = Math.random() < standChance(cards, ...);
//
// Cards are an array of values in the order dealt, and an ace is 1. Toss afresh at each choice.

/** The chance of standing, from 0 to 1. It is 1 where the rules forbid a draw. */
export function standChance(cards, seen = null) {
  if (GAME.step && seen !== null && seen.scores?.length !== 2) {
    throw new RangeError(`In a race, give {scores: [mine, theirs]}; not ${JSON.stringify(seen)}.`);
  }
  if (checked(cards).length < GAME.start_cards) return 0;
  if (mustStand(cards)) return 1;
  if (GAME.step) return lookUp(chartAt(seen?.scores ?? [0, 0], cards.length, BOT.parts[0]), cards);
  const earlier = (BOT.needs_moves ? replayed : allHits)(cards, seen || {});
  const now = earlier.pop();
  // A mixture picks a part before the hand: weigh each by its chance of having played as it did.
  const priors = BOT.parts.map((part) => part.weight);
  let weights = priors;
  for (const choice of priors.length > 1 ? earlier : []) {
    const chances = BOT.parts.map((part) => chance(part, choice));
    weights = weights.map((weight, i) => weight * (choice.stood ? chances[i] : 1 - chances[i]));
  }
  if (!sum(weights)) weights = priors;
  return sum(BOT.parts.map((part, i) => weights[i] * chance(part, now))) / sum(weights);
}

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const key = (cards) => [...cards].sort((a, b) => a - b).join(" ");

function checked(cards) {
  if (!Array.isArray(cards) || !cards.every((card) => GAME.cards.includes(card))) {
    throw new RangeError(`Cards must be among ${GAME.cards}; not ${JSON.stringify(cards)}.`);
  }
  return cards;
}

/** The total, and the number of aces that count high. */
function score(cards) {
  const room = GAME.ace_bonus && Math.floor(Math.max(GAME.target - sum(cards), 0) / GAME.ace_bonus);
  const high = Math.min(cards.filter((card) => card === 1).length, room);
  return { total: sum(cards) + high * GAME.ace_bonus, high };
}

const hasBustCard = (cards) =>
  cards.some((card, i) => (GAME.bust_on === "repeat" ? cards.indexOf(card) < i : GAME.bust_on?.includes(card)));

function mustStand(cards) {
  if (hasBustCard(cards)) return true;
  if (sum(cards) > GAME.draws_up_to || cards.length >= GAME.most_cards) return true;
  const dealt = GAME.natural && cards.length === GAME.start_cards;
  return (dealt || GAME.in_turns) && score(cards).total === GAME.target;
}

/** What was seen, as a key of chart_after. */
function sightOf(seen) {
  if (!BOT.looks_at.length) return "";
  if (typeof seen === "string") return seen;
  const facts = { ...seen };
  const cards = GAME.in_turns ? seen.theirs : seen.cards;
  if (cards) {
    const { total, high } = score(checked(cards));
    Object.assign(facts, { size: cards.length, total, soft: high > 0 });
  }
  if (facts.total != null) facts.bust = facts.total > GAME.target || hasBustCard(cards ?? []);
  const has = (name) => BOT.looks_at.includes(name) && facts[name] != null;
  if (has("bust") && facts.bust) return "bust";
  if (has("cards")) return `cards ${key(cards)}`;
  if (facts.soft && `soft ${facts.total}` in BOT.parts[0].chart_after) return `soft ${facts.total}`;
  const words = has("total") ? [`total ${facts.total}`] : has("bust") ? ["no bust"] : [];
  if (has("size")) words.push(`${facts.size} card${facts.size === 1 ? "" : "s"}`);
  if (has("holders") && facts.holders > 1) words.push(`held by ${facts.holders}`);
  return words.join(", ");
}

/** The bot's choices in this hand, if it has only drawn. The last is the one to make. */
function allHits(cards, seen) {
  const choices = cards.map((_, i) => ({ cards: cards.slice(0, i + 1), sight: sightOf(seen) }));
  return choices.slice(GAME.start_cards - 1);
}

/** The bot's choices in this hand, from both players' moves. The last is the one to make. */
function replayed(cards, seen) {
  const me = BOT.seat, start = GAME.start_cards, hidden = GAME.hidden_cards;
  const faceUp = { [me]: cards.slice(hidden), [1 - me]: checked(seen.theirs ?? []) };
  const showing = (seat, size) => faceUp[seat].slice(0, Math.max(size - hidden, 0));
  const opening = [0, 1].map((seat) => key(showing(seat, start))).join("|");
  const held = [start, start], finished = [], path = [], choices = [];
  let mover = 0, move;
  for (move of [...(seen.moves ?? ""), null]) {
    if (mover === me) {
      const sight = sightOf({ theirs: showing(1 - me, held[1 - me]) });
      const known = { cards: cards.slice(0, held[me]), sight, opening };
      choices.push({ ...known, path: [...path], stood: move === "s" });
    }
    if (move === "h") {
      const shown = held[mover]++ - hidden;
      path.push(shown < 0 ? "hit" : String(faceUp[mover][shown]));
    } else if (move === "s") {
      path.push("stand");
      if (GAME.stand_is_final) finished.push(mover);
    } else break;
    if ((GAME.alternate || move === "s") && !finished.includes(1 - mover)) mover = 1 - mover;
  }
  const theirs = Math.max(held[1 - me] - hidden, 0);
  const fits = held[me] === cards.length && theirs === faceUp[1 - me].length;
  if (move !== null || mover !== me || finished.includes(me) || !fits) {
    const given = JSON.stringify([cards, seen]);
    throw new RangeError(`These cards and moves do not lead to this bot's turn: ${given}.`);
  }
  return choices;
}

/** One part's chance of standing: by its script if that speaks, and else by a chart. */
function chance({ script, charts, chart_after }, { cards, sight, opening, path }) {
  if (script) {
    const line = path.reduce((at, move) => script.next[at]?.[move], script.openings[opening]);
    if (script.slot[line] >= 0) {
      const hidden = script.whole_hand ? cards : cards.slice(0, GAME.hidden_cards);
      return script.chances[script.slot[line] + script.place[key(hidden)]];
    }
  }
  const chart = charts[chart_after[sight]];
  if (!chart) throw new RangeError(`No play for having seen "${sight}": see the top of this file.`);
  return lookUp(chart, cards);
}

/** In a race, the chart for this bot's score and the other's, and so many cards. */
function chartAt(scores, size, { charts, ways, way_at }) {
  const way = ways[way_at[scores[0] / GAME.step]?.[scores[1] / GAME.step]];
  if (!way) throw new RangeError(`This bot has no turn at the scores ${JSON.stringify(scores)}.`);
  return charts[way[Math.min(size, way.length) - 1]];
}

function lookUp(chart, cards) {
  const { total, high } = score(cards);
  const named = (points) => `${high ? "soft" : "hard"} ${points}`;
  const aces = `${named(total)}, high aces ${high}`;
  let listed = total; // with a step, a total is listed only where play changes
  while (GAME.step && listed > 0 && !(named(listed) in chart)) listed -= GAME.step;
  const kind = named(listed);
  return chart[key(cards)] ?? chart[`${aces}, size ${cards.length}`] ?? chart[aces] ?? chart[kind] ?? 1;
}

const BOT = @TABLE@;
const GAME = BOT.game;
