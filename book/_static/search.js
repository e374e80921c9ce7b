// The search page. PAGES comes from book/_ext/search.py; Stemmer and stopwords are Sphinx's.
(() => {
  "use strict";

  const WORD = /[\p{L}\p{N}]+/gu;
  const SHOWN = 60;
  const EXCERPT = 200; // characters
  const WEIGHTS = { term: 1.2, section: 1, fold: 0.6, api: 0.6 };
  const stemmer = new Stemmer();
  const stems = new Map();

  // The same for "Regularisers" and "regularizer", or for "Rényi" and "Renyi".
  function stem(word) {
    if (!stems.has(word)) {
      const plain = word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
      const american = plain.replace(/(?<=...)is(?=e|ing|ation)/, "iz").replace(/(?<=...)our/, "or");
      stems.set(word, stemmer.stemWord(american));
    }
    return stems.get(word);
  }

  function terms(text) {
    const words = text.replace(/['’]s\b/g, "").match(WORD) ?? [];
    return words.filter((word) => !stopwords.includes(word.toLowerCase())).map(stem);
  }

  // The query as typed, and then with two words joined or one word split: "back propagation".
  function* spellings(typed) {
    const query = typed.replace(/^(what|why|how)( (is|are|does|do))? /i, "").slice(0, 200);
    yield query;
    for (const { index } of query.matchAll(/[- ]/g)) {
      yield query.slice(0, index) + query.slice(index + 1);
    }
    for (const { index } of query.matchAll(/(?<=\p{L}{3})(?=\p{L}{3})/gu)) {
      yield `${query.slice(0, index)} ${query.slice(index)}`;
    }
  }

  function read(page, passage) {
    const names = [passage.title, ...passage.names].map(terms);
    if (passage.kind === "term") names.push(...passage.title.split(/\(| and /).map(terms));
    if (passage.kind === "api") names.push(terms(passage.title.split(".").at(-1)));
    return { ...passage, page, names, words: [...names[0], ...terms(passage.text)] };
  }

  // A test for each term of the query. One that the book lacks may be the start of a longer word.
  function matchers(wanted, known) {
    return wanted.map((term) =>
      term.length < 3 || known.has(term)
        ? (word) => word === term
        : (word) => word.startsWith(term),
    );
  }

  // A passage needs every term. It scores as in BM25, and more for the phrase or for its name.
  function rank(passages, tests) {
    const counts = passages.map(({ words }) => tests.map((test) => words.filter(test).length));
    const rarity = tests.map((_, t) => {
      return Math.log(1 + passages.length / (1 + counts.filter((count) => count[t]).length));
    });
    const total = rarity.reduce((a, b) => a + b);
    const usual = passages.reduce((sum, { words }) => sum + words.length, 0) / passages.length;
    const hasPhrase = (words) =>
      words.some((_, i) => tests.every((test, t) => test(words[i + t] ?? "")));
    return passages
      .flatMap((passage, p) => {
        if (counts[p].includes(0)) return [];
        const { words, names, kind } = passage;
        const damping = 2 * (0.5 + (0.5 * words.length) / usual);
        let score = counts[p].reduce((s, n, t) => s + (rarity[t] * n) / (n + damping), 0) / total;
        const named = names.filter(hasPhrase);
        if (hasPhrase(words)) score += 0.5;
        if (named.length) score += 0.4;
        if (named.some((name) => name.length === tests.length)) score += 1;
        return [{ passage, score: score * WEIGHTS[kind] }];
      })
      .sort((a, b) => b.score - a.score)
      .map(({ passage }) => passage);
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // The stretch of the text that holds the most terms, with its matches marked.
  function excerpt(text, matches, tests) {
    const variety = ({ index }) => {
      const near = matches.filter((m) => m.index >= index && m.index < index + EXCERPT / 4);
      return tests.filter((test) => near.some(([word]) => test(stem(word)))).length;
    };
    const best = matches.reduce((a, b) => (variety(b) > variety(a) ? b : a), matches[0]);
    const lead = (best?.index ?? 0) - EXCERPT / 3;
    let at = lead > 0 ? text.lastIndexOf(" ", lead) + 1 : 0;
    const space = text.indexOf(" ", at + EXCERPT);
    const end = space < 0 ? text.length : space;
    const parts = at ? ["… "] : [];
    for (const match of matches.filter(({ index }) => index >= at && index < end)) {
      parts.push(text.slice(at, match.index), element("mark", {}, match[0]));
      at = match.index + match[0].length;
    }
    return [...parts, text.slice(at, end), end < text.length ? " …" : ""];
  }

  function result({ page, anchor, title, text }, tests) {
    const matchesIn = (string) =>
      [...string.matchAll(WORD)].filter(([word]) => tests.some((test) => test(stem(word))));
    const matches = matchesIn(text);
    const words = new Set([...matchesIn(title), ...matches].map(([word]) => word.toLowerCase()));
    const query = new URLSearchParams({ highlight: [...words].join(" ") });
    return element(
      "li",
      {},
      element("a", { href: `${page.address}?${query}#${anchor}` }, title),
      element("span", { className: "place" }, page.title),
      element("p", { className: "context" }, ...excerpt(text, matches, tests)),
    );
  }

  function describe(count, query) {
    if (!count) return `Nothing matches “${query}”. Try fewer words, or look in the glossary.`;
    if (count === 1) return `One place matches “${query}”.`;
    return `${count} places match “${query}”.${count > SHOWN ? ` These are the best ${SHOWN}.` : ""}`;
  }

  const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
  const field = document.querySelector(".bd-search-container input");
  field.value = query;
  if (!query) return field.focus();
  const passages = PAGES.flatMap((page) => page.passages.map((passage) => read(page, passage)));
  const known = new Set(passages.flatMap(({ words }) => words));
  let [tests, found] = [[], []];
  for (const [place, spelling] of [...spellings(query)].entries()) {
    const wanted = terms(spelling);
    if (place && !wanted.every((term) => known.has(term))) continue;
    tests = matchers(wanted, known);
    found = tests.length ? rank(passages, tests) : [];
    if (found.length) break;
  }
  document.querySelector(".search-summary").textContent = describe(found.length, query);
  document.querySelector("ul.search").append(...found.slice(0, SHOWN).map((p) => result(p, tests)));
})();
