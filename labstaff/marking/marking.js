// The marking page. HTML from the server has been escaped there; all else is set as text.

const $ = (id) => document.getElementById(id);
const COMMENT_KEYS = "qwertyuio";
const PAGE = crypto.randomUUID();
const PAUSE = 600; // milliseconds without typing before a save

let questions = [];
let question; // the one being marked
let place = 0; // in its pile of answers
let seen; // the mark and comment as the server last had them
let items = [];
let unsaved = {};
let sending = {};
let serial = 0;
let timer;
let names = false;

// Keys are acted on in order, each after the one before is done, however fast they come.
let queue = Promise.resolve();
let waiting = 0;
function inTurn(action) {
  waiting += 1;
  document.body.ariaBusy = "true";
  queue = queue
    .then(action)
    .catch((error) => ($("problem").textContent = error.message))
    .finally(() => (document.body.ariaBusy = String(--waiting > 0)));
}

async function ask(action, request, keepalive = false) {
  let response;
  try {
    response = await fetch(action, { method: "POST", body: JSON.stringify(request), keepalive });
  } catch {
    throw new Error("The command has stopped. Run it again, and open the address that it prints.");
  }
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Error(reply.error), { status: response.status });
  return reply;
}

const current = () => ({ question: question.name, key: question.answers[place].key });
const send = (changes, keepalive) =>
  ask("save", { ...current(), ...changes, seen, page: PAGE, serial: ++serial }, keepalive);
const isEmpty = (changes) => Object.keys(changes).length === 0;
const sentences = (doubts) => doubts.map((text) => text[0].toUpperCase() + text.slice(1));

async function save() {
  clearTimeout(timer);
  if (isEmpty(unsaved)) return;
  [sending, unsaved] = [unsaved, {}];
  try {
    const reply = await send(sending);
    seen = reply.seen;
    question.answers[place].done = seen.mark !== "" && reply.doubts.length === 0;
    $("problem").textContent = [...sentences(reply.doubts), reply.warning].join(" ").trim();
    if (isEmpty(unsaved)) $("status").textContent = "Saved";
    showProgress();
  } catch (error) {
    $("status").textContent = "Not saved";
    unsaved = { ...sending, ...unsaved };
    if (error.status === 409) {
      const yours = [unsaved.mark, unsaved.comment].filter(Boolean).join("\n");
      unsaved = {};
      await show();
      error.message += ` It is shown as it is now. You had typed:\n${yours}`;
    }
    throw error;
  } finally {
    sending = {};
  }
}

function change(changes) {
  Object.assign(unsaved, changes);
  $("status").textContent = "Saving…";
  clearTimeout(timer);
  timer = setTimeout(() => inTurn(save), PAUSE);
}

function setMark(mark, chosen) {
  items = chosen;
  $("mark").value = mark;
  change({ mark: String(mark), items });
  showChoices();
}

function toggleItem(index) {
  if (!question.items[index]) return;
  const chosen = items.includes(index) ? items.filter((i) => i !== index) : [...items, index];
  const sum = chosen.reduce((total, i) => total + (question.items[i]?.points ?? 0), 0);
  setMark(chosen.length ? Math.min(Number(sum.toFixed(4)), question.points) : "", chosen);
}

const commentLines = () => $("comment").value.split("\n").map((l) => l.trim()).filter(Boolean);

function toggleComment(index) {
  const text = question.comments[index];
  if (text === undefined) return;
  const lines = commentLines();
  const others = lines.filter((line) => line !== text);
  $("comment").value = (lines.includes(text) ? others : [...lines, text]).join("\n");
  change({ comment: $("comment").value });
  showChoices();
}

async function editComments(text, remove) {
  await save();
  question.comments = (await ask("comments", { question: question.name, text, remove })).comments;
  buildChoices();
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function buildChoices() {
  const choice = (key, action, ...content) =>
    element(
      "button",
      { className: "choice", onclick: () => inTurn(action) },
      ...(key ? [element("kbd", {}, key)] : []),
      ...content,
    );
  const rubric = question.items.map((item, i) => {
    const text = element("span", { innerHTML: item.html });
    return choice(i < 9 && `${i + 1}`, () => toggleItem(i), element("b", {}, `+${item.points}`), text);
  });
  $("items").replaceChildren(
    ...(rubric.length ? rubric : [element("div", { innerHTML: question.rubric })]),
  );
  const reusable = question.comments.map((text, i) => {
    const onclick = () => inTurn(() => editComments(text, true));
    const remove = element("button", { ariaLabel: `Stop reusing: ${text}`, onclick }, "×");
    const use = choice(COMMENT_KEYS[i].toUpperCase(), () => toggleComment(i), text);
    return element("div", {}, use, remove);
  });
  $("comments").replaceChildren(...reusable);
  showChoices();
}

function showChoices() {
  const press = (list, isOn) =>
    $(list).querySelectorAll(".choice").forEach((button, i) => (button.ariaPressed = isOn(i)));
  press("items", (i) => items.includes(i));
  press("comments", (i) => commentLines().includes(question.comments[i]));
}

function showProgress() {
  const done = question.answers.filter((answer) => answer.done).length;
  $("progress").textContent = `${done} of ${question.answers.length} marked`;
}

async function show(to = question, at = place) {
  const answer = await ask("answer", { question: to.name, key: to.answers[at].key, names });
  const isAnother = to !== question;
  [question, place, seen, items] = [to, at, answer.seen, answer.items];
  history.replaceState(null, "", `#${new URLSearchParams(current())}`);
  $("who").textContent = `Answer ${place + 1} of ${question.answers.length}`;
  if (answer.author) $("who").append(`: ${answer.author}`);
  $("answer").innerHTML = answer.html;
  $("typed").textContent = answer.typed;
  $("mark").value = seen.mark;
  $("comment").value = seen.comment;
  $("problem").textContent = sentences(answer.doubts).join(" ");
  if (isAnother) {
    $("question").value = question.name;
    $("most").textContent = `of ${question.points}`;
    for (const part of ["prompt", "solution", "rubric"]) $(part).innerHTML = question[part];
    buildChoices();
  }
  showChoices();
  showProgress();
}

async function go(to, at) {
  await save();
  await show(to, at);
  if ($("status").textContent !== "Saved") $("status").textContent = "";
  $("who").focus();
}

const firstToMark = (to) => Math.max(0, to.answers.findIndex((answer) => !answer.done));

async function step(by) {
  await save();
  if (question.answers[place + by]) await go(question, place + by);
  else $("status").textContent = `That is the ${by > 0 ? "last" : "first"} answer`;
}

async function nextToMark() {
  await save();
  const count = question.answers.length;
  const order = question.answers.map((_, i) => (place + 1 + i) % count);
  const at = order.find((i) => !question.answers[i].done);
  if (at !== undefined) await go(question, at);
  else $("status").textContent = "All answers to this question are marked";
}

async function openQuestion(to) {
  try {
    if (to) await go(to, firstToMark(to));
  } finally {
    $("question").value = question.name;
  }
}

const ACTIONS = {
  next: () => step(1),
  previous: () => step(-1),
  unmarked: nextToMark,
  full: () => setMark(question.points, [...question.items.keys()]),
  zero: () => setMark(0, []),
  reuse: () => editComments(commentLines().at(-1) ?? "", false),
  names: async () => {
    await save();
    $("names").ariaPressed = names = !names;
    await show();
  },
};
const KEYS = {
  j: ACTIONS.next,
  k: ACTIONS.previous,
  n: ACTIONS.unmarked,
  f: ACTIONS.full,
  0: ACTIONS.zero,
  s: ACTIONS.reuse,
  h: ACTIONS.names,
  a: () => ($("model").open = !$("model").open),
  m: () => ($("mark").focus(), $("mark").select()),
  c: () => $("comment").focus(),
  "]": () => openQuestion(questions[questions.indexOf(question) + 1]),
  "[": () => openQuestion(questions[questions.indexOf(question) - 1]),
};
for (const [i, key] of [...COMMENT_KEYS].entries()) {
  KEYS[key] = () => toggleComment(i);
  KEYS[i + 1] = () => toggleItem(i);
}
for (const [id, action] of Object.entries(ACTIONS)) $(id).onclick = () => inTurn(action);

// A key means what it would have meant had the page kept up: text, if a box has the focus by then.
function press(key) {
  const box = document.activeElement;
  if (!box.matches("input, textarea")) return KEYS[key.toLowerCase()]?.();
  if (key === "Escape" || (key === "Enter" && box === $("mark"))) {
    $("who").focus({ preventScroll: true });
    return save();
  }
  if (key === "Backspace") document.execCommand("delete");
  else document.execCommand("insertText", false, key === "Enter" ? "\n" : key);
}

let held = 0; // keys that are waiting their turn
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if ((event.ctrlKey && !event.altKey) || event.metaKey || event.isComposing) return;
  const inBox = target.matches("input, textarea");
  const isText = key.length === 1 || ["Escape", "Enter", "Backspace"].includes(key);
  const leaves = key === "Escape" || (key === "Enter" && target === $("mark"));
  if (!(held ? isText : inBox ? leaves : Object.hasOwn(KEYS, key.toLowerCase()))) return;
  event.preventDefault();
  held += 1;
  inTurn(async () => {
    try {
      await press(key);
    } finally {
      held -= 1;
    }
  });
});

$("question").onchange = ({ target: { selectedIndex } }) =>
  inTurn(() => openQuestion(questions[selectedIndex]));
$("mark").oninput = () => {
  items = [];
  change({ mark: $("mark").value, items });
  showChoices();
};
$("comment").oninput = () => {
  change({ comment: $("comment").value });
  showChoices();
};
addEventListener("beforeunload", (event) => {
  if ($("status").textContent === "Not saved" && !isEmpty(unsaved)) event.preventDefault();
});
addEventListener("pagehide", () => {
  const last = { ...sending, ...unsaved };
  if (!isEmpty(last)) send(last, true);
});

inTurn(async () => {
  const reply = await ask("questions", {});
  questions = reply.questions;
  document.title = $("title").textContent = `Marking ${reply.assignment}`;
  $("question").append(...questions.map(({ name }) => new Option(name, name)));
  const wanted = new URLSearchParams(location.hash.slice(1));
  const to = questions.find(({ name }) => name === wanted.get("question")) ?? questions[0];
  const at = to.answers.findIndex(({ key }) => key === wanted.get("key"));
  await show(to, at < 0 ? firstToMark(to) : at);
});
