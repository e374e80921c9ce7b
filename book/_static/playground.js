// Chapter 6's playground: points to drag and label. shattering.js gives the verdicts.
(() => {
  "use strict";

  const SIZE = 10; // the grid runs from 0 to this, and the picture one further each way
  const [MOST, MOST_LISTED] = [8, 5];
  const CLASSES = { "half-planes": "half-plane", rectangles: "rectangle", stumps: "stump" };
  const ARRANGEMENTS = {
    Triangle: [[2, 2], [8, 3], [5, 8]],
    Line: [[2, 3], [5, 5], [8, 7]],
    Square: [[2, 2], [8, 2], [8, 8], [2, 8]],
    "Point inside": [[1, 2], [9, 1], [6, 9], [5, 4]],
    Diamond: [[1, 4], [6, 1], [9, 6], [4, 9]],
  };
  const SPARE = [[5, 5], [3, 7], [7, 3], [9, 9], [1, 9], [1, 1], [7, 8], [3, 3]];
  const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
  const VIEW = `viewBox="-1 ${-SIZE - 1} ${SIZE + 2} ${SIZE + 2}"`; // y is drawn as −y

  const side = (point) => (point.plus ? "plus" : "minus");
  const path = (corners) => `M${corners.map(({ x, y }) => `${x} ${-y}`).join("L")}Z`;
  const percent = (at) => `${(100 * (at + 1)) / (SIZE + 2)}%`;
  const options = (list) => list.map((name) => `<option>${name}</option>`).join("");

  // The corners of the region in which a classifier says +.
  function region({ line, box }) {
    if (box) {
      const [[left, right], [bottom, top]] = box.map(([low, high]) => [low - 0.5, high + 0.5]);
      return [[left, bottom], [right, bottom], [right, top], [left, top]];
    }
    const [far, { a, b, c }] = [4 * SIZE, line];
    if (!a && !b) return c > 0 ? [[-far, -far], [far, -far], [far, far], [-far, far]] : [];
    const length = Math.hypot(a, b);
    const [u, v, out] = [a / length, b / length, -c / length];
    const corners = [[out, -far], [out, far], [out + far, far], [out + far, -far]];
    return corners.map(([s, t]) => [s * u - t * v, s * v + t * u]);
  }

  function drawing(verdict) {
    if (verdict.why) {
      const shape = (list) =>
        list.length === 1
          ? `<circle class="culprit" cx="${list[0].x}" cy="${-list[0].y}" r="0.85"/>`
          : `<path class="witness ${side(list[0])}" d="${path(list)}"/>`;
      return verdict.shapes.map(shape).join("");
    }
    const corners = region(verdict).map(([x, y]) => ({ x, y }));
    return corners.length ? `<path class="region plus" d="${path(corners)}"/>` : "";
  }

  function thumbnail(points, verdict, number, current) {
    const dot = ({ x, y, plus }) => `<circle class="${side({ plus })}" cx="${x}" cy="${-y}" r="1"/>`;
    const signs = points.map((point) => point.name + (point.plus ? "+" : "−")).join(" ");
    const label = `${signs}: ${verdict.why ? "impossible" : "possible"}`;
    return `<button type="button" tabindex="-1" value="${number}" title="${label}"
      aria-pressed="${current}" class="${verdict.why ? "impossible" : ""}">
      <svg ${VIEW} aria-hidden="true">${verdict.why ? "" : drawing(verdict)}${points.map(dot).join("")}</svg>
    </button>`;
  }

  class Playground extends HTMLElement {
    #points = [];
    #verdicts = [];
    #part = (selector) => this.querySelector(selector);

    connectedCallback() {
      const lines = Array.from({ length: SIZE + 1 }, (_, i) => `M${i} 0v${-SIZE}M0 ${-i}h${SIZE}`);
      this.innerHTML = `<div class="playground" role="group" aria-label="Shattering playground">
        <p class="explorer-title">Shattering playground</p>
        <div class="playground-menus">
          <label>Class <select name="kind" autocomplete="off">${options(Object.keys(CLASSES))}</select></label>
          <label>Arrangement <select name="arrangement" autocomplete="off">
            ${options(Object.keys(ARRANGEMENTS))}<option hidden disabled>Your own</option></select></label>
        </div>
        <div class="playground-plane">
          <svg ${VIEW} aria-hidden="true"><path class="grid" d="${lines.join("")}"/><g></g></svg>
        </div>
        <div class="playground-side">
          <div role="status"><p class="playground-verdict"></p><p class="playground-count"></p></div>
          <div class="playground-actions">
            <button type="button" name="next">Next labeling</button>
            <button type="button" name="impossible">Find an impossible one</button>
            <button type="button" name="add">Add a point</button>
            <button type="button" name="remove">Remove a point</button>
          </div>
          <div class="playground-all"></div>
          <p class="playground-help" id="playground-help">Drag a point to move it, and click or tap
            it to flip its label. From the keyboard, use the arrow keys and the space bar.</p>
        </div></div>`;
      const actions = {
        next: () => this.#step(() => true),
        impossible: () => this.#step((verdict) => verdict.why),
        add: () => this.#add(SPARE.find(([x, y]) => this.#free(x, y))),
        remove: () => this.#points.pop().button.remove(),
      };
      this.addEventListener("click", ({ target }) => {
        const button = target.closest("button");
        if (!button || button.ariaDisabled === "true") return;
        if (button.name in actions) actions[button.name]();
        if (["add", "remove"].includes(button.name)) this.#part("[name=arrangement]").value = "Your own";
        if (button.value) this.#label(Number(button.value));
        this.#draw();
      });
      this.addEventListener("change", ({ target }) => {
        if (target.name === "arrangement") this.#arrange(target.value);
        this.#draw();
      });
      this.#arrange("Triangle");
      this.#draw();
    }

    get #number() {
      return this.#points.reduce((sum, { plus }, i) => sum + (plus << i), 0);
    }

    #label(number) {
      this.#points.forEach((point, i) => (point.plus = Boolean((number >> i) & 1)));
    }

    // Moves on to the next labeling that is wanted.
    #step(wanted) {
      const after = this.#verdicts.map((_, k) => (this.#number + k + 1) % this.#verdicts.length);
      this.#label(after.find((number) => wanted(this.#verdicts[number])));
    }

    #free(x, y) {
      return !this.#points.some((point) => point.x === x && point.y === y);
    }

    #arrange(name) {
      for (const { button } of this.#points.splice(0)) button.remove();
      for (const place of ARRANGEMENTS[name]) this.#add(place);
    }

    #move(point, ...place) {
      const [x, y] = place.map((at) => Math.min(Math.max(Math.round(at), 0), SIZE));
      if (!this.#free(x, y)) return;
      Object.assign(point, { x, y });
      this.#part("[name=arrangement]").value = "Your own";
      this.#draw();
    }

    #add([x, y]) {
      const [plane, button] = [this.#part(".playground-plane"), document.createElement("button")];
      const count = this.#points.length;
      const point = { name: "ABCDEFGH"[count], x, y, plus: count % 2 === 0, button };
      this.#points.push(point);
      button.type = "button";
      button.dataset.name = point.name;
      button.setAttribute("aria-describedby", "playground-help");
      plane.append(button);

      let [from, dragged] = [null, false];
      button.addEventListener("pointerdown", (event) => {
        button.setPointerCapture(event.pointerId);
        [from, dragged] = [event, false];
      });
      button.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
        if (!button.hasPointerCapture(pointerId)) return;
        dragged ||= Math.hypot(clientX - from.clientX, clientY - from.clientY) > 10;
        const { left, bottom, width } = plane.getBoundingClientRect();
        const onGrid = (pixels) => (pixels / width) * (SIZE + 2) - 1;
        if (dragged) this.#move(point, onGrid(clientX - left), onGrid(bottom - clientY));
      });
      // Chromium would take a quick drag for a fling, and spend the next tap on stopping it.
      button.addEventListener("touchmove", (event) => dragged && event.preventDefault());
      // A mouse clicks at the end of a drag too. The keyboard's click has no count of presses.
      button.addEventListener("click", ({ detail }) => {
        if (!(dragged && detail)) point.plus = !point.plus;
      });
      button.addEventListener("keydown", (event) => {
        if (!(event.key in STEPS) || event.altKey) return;
        event.preventDefault();
        const [across, up] = STEPS[event.key];
        let far = 1; // it hops over any point in the way
        while (!this.#free(point.x + far * across, point.y + far * up)) far++;
        this.#move(point, point.x + far * across, point.y + far * up);
      });
    }

    #draw() {
      const [kind, n, current] = [this.#part("[name=kind]").value, this.#points.length, this.#number];
      const labelings = Shattering.labelings(this.#points);
      this.#verdicts = labelings.map((points) => Shattering.verdict(kind, points));
      const verdict = this.#verdicts[current];
      const count = this.#verdicts.filter(({ why }) => !why).length;

      for (const { name, x, y, plus, button } of this.#points) {
        Object.assign(button.style, { left: percent(x), bottom: percent(y) });
        Object.assign(button, { className: side({ plus }), textContent: plus ? "+" : "−" });
        button.setAttribute("aria-label", `Point ${name}, ${side({ plus })}, at ${x}, ${y}`);
      }
      this.#part(".playground-plane g").innerHTML = drawing(verdict);
      const shaded = current ? "It says + in the shaded region." : "It says + nowhere in sight.";
      this.#part(".playground-verdict").innerHTML = verdict.why
        ? `<b>No ${CLASSES[kind]} gives these labels.</b> ${verdict.why}`
        : `<b>A ${CLASSES[kind]} gives these labels.</b> ${shaded}`;
      this.#part(".playground-count").textContent =
        `${kind[0].toUpperCase()}${kind.slice(1)} give ${count} of the ${2 ** n} labelings, so ` +
        `${n === 1 ? "this point is" : `these ${n} points are`}${count < 2 ** n ? " not" : ""} shattered.`;
      const spent = { impossible: count === 2 ** n, add: n === MOST, remove: n === 1 };
      for (const name in spent) this.#part(`[name=${name}]`).ariaDisabled = String(spent[name]);
      this.#part(".playground-all").innerHTML =
        n > MOST_LISTED
          ? `<p class="playground-help">Every labeling is drawn for up to ${MOST_LISTED} points.</p>`
          : labelings.map((all, k) => thumbnail(all, this.#verdicts[k], k, k === current)).join("");
    }
  }

  customElements.define("shattering-playground", Playground);
})();
