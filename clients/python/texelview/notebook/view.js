// The browser's side of texelview.view. It draws what the kernel sends and reports the pointer; app/ui/cell
// decides all else. Text from the kernel only ever becomes textContent.

const INPUT_MILLISECONDS = 25;
// A kernel that is busy would have to work through all the others later.
const MOST_UNHEARD = 12;

function make(tag, className, parent, text = "") {
  const element = document.createElement(tag);
  element.className = className;
  element.textContent = text;
  parent?.append(element);
  return element;
}

/** Sends events in batches, of which only the newest move or value counts. */
class Uplink {
  constructor(model) {
    this.model = model;
    this.events = [];
    // So that an answer to an earlier page is not taken for this one's.
    this.number = this.heard = Math.floor(Math.random() * 1e9);
    this.shown = this.shownSent = 0;
    this.sentAt = this.heardAt = 0;
    this.timer = null;
  }

  add(event) {
    const last = this.events.at(-1);
    if (last?.type === event.type && last.key === event.key && (event.isPassing || event.type === "wheel")) {
      this.events.pop();
      if (event.type === "wheel") event.turn += last.turn;
    }
    this.events.push(event);
    this.sendSoon();
  }

  acknowledge(number) {
    this.shown = number;
    this.sendSoon();
  }

  hear(number) {
    if (number <= this.heard || number > this.number) return;
    this.heard = number;
    this.heardAt = performance.now();
    this.sendSoon();
  }

  get isUnanswered() {
    return this.heard < this.number && performance.now() - this.heardAt > 2000;
  }

  sendSoon() {
    clearTimeout(this.timer);
    if (!this.events.length && this.shown === this.shownSent) return;
    const pause = this.number - this.heard < MOST_UNHEARD ? INPUT_MILLISECONDS : 10000;
    const wait = this.sentAt + pause - performance.now();
    if (wait > 0) {
      this.timer = setTimeout(() => this.sendSoon(), wait);
      return;
    }
    this.sentAt = performance.now();
    if (this.heard === this.number) this.heardAt = this.sentAt;
    this.shownSent = this.shown;
    this.model.send({ page: performance.timeOrigin, number: ++this.number, shown: this.shown, events: this.events.splice(0) });
  }
}

/** The picture, on one canvas for each side of a flicker. */
class Stage {
  constructor(parent, height, uplink) {
    this.uplink = uplink;
    this.element = make("div", "texelview-stage", parent);
    this.element.style.height = `${height}px`;
    this.element.tabIndex = 0;
    this.element.setAttribute("aria-label", "Image area");
    this.sheets = [0, 1].map(() => make("canvas", "", this.element));
    this.crosshairs = make("div", "texelview-crosshairs", this.element);
    this.isExact = false;
    this.ending = new AbortController();
    this.followSize();
    this.followPointer();
  }

  followSize() {
    this.observer = new ResizeObserver(([entry]) => {
      const [width, height] = [entry.contentRect.width, entry.contentRect.height].map(side => side * devicePixelRatio);
      const box = entry.devicePixelContentBoxSize?.[0];
      // It is not of the screen's pixels where their number is emulated.
      const isTrue = box && Math.abs(box.inlineSize - width) < 2;
      this.size = { width: isTrue ? box.inlineSize : Math.round(width), height: isTrue ? box.blockSize : Math.round(height) };
      this.claimSize();
    });
    const knowsDevicePixels = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    this.observer.observe(this.element, knowsDevicePixels ? { box: "device-pixel-content-box" } : {});
  }

  claimSize() {
    if (this.size?.width) this.uplink.add({ type: "size", ...this.size, scale: devicePixelRatio, isPassing: true });
  }

  fits(sheet) {
    return sheet.width === this.size?.width && sheet.height === this.size?.height;
  }

  followPointer() {
    const report = (type, event, more = {}) => {
      const box = this.element.getBoundingClientRect();
      const place = { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height };
      this.uplink.add({ type, ...place, shift: event.shiftKey, ...more });
    };
    const on = (name, listener) => this.element.addEventListener(name, listener, { passive: false });
    // Of several outputs of one view, the one under the pointer has its size.
    on("pointerenter", () => this.fits(this.sheets[0]) || this.claimSize());
    on("pointerdown", event => {
      if (event.button !== 0 || event.target === this.element) return;
      event.target.setPointerCapture(event.pointerId);
      this.element.focus({ preventScroll: true });
      report("press", event);
    });
    // Shift and a click would select cells.
    on("mousedown", event => event.shiftKey && event.target !== this.element && event.preventDefault());
    on("pointermove", event => report("move", event, { isPassing: true }));
    on("lostpointercapture", event => report("release", event));
    on("pointerleave", event => report("leave", event));
    on("dblclick", event => report("double", event));
    on("wheel", event => {
      // Until it is clicked, the wheel scrolls the notebook. A pinch comes with Ctrl.
      if (!event.ctrlKey && !this.element.matches(":focus")) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 40 : 1);
      const isNotch = Math.abs(pixels) >= 50;
      report("wheel", event, { turn: isNotch ? -120 * Math.sign(pixels) : Math.round(-pixels * 3) });
    });
    // Before the notebook's own keys.
    const escape = event => event.key === "Escape" && event.target === this.element && this.uplink.add({ type: "escape" });
    addEventListener("keydown", escape, { capture: true, signal: this.ending.signal });
  }

  async draw({ sheet, size: [width, height], top, rows, isExact }, file) {
    const canvas = this.sheets[sheet];
    if (file) {
      const bitmap = await createImageBitmap(new Blob([file]), { colorSpaceConversion: "none" });
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      canvas.getContext("2d", { alpha: false }).drawImage(bitmap, 0, top, width, rows);
      bitmap.close();
    }
    this.sheets.forEach(each => each.classList.toggle("texelview-shown", each === canvas));
    canvas.style.imageRendering = this.fits(canvas) ? "pixelated" : "";
    this.isExact = isExact;
    if (isExact && this.wantsScreenshot) this.saveScreenshot();
  }

  mark(places, isOnDivider) {
    this.element.style.cursor = isOnDivider ? "col-resize" : "";
    this.crosshairs.replaceChildren();
    for (const [x, y] of places)
      Object.assign(make("i", "", this.crosshairs).style, { left: `${100 * x}%`, top: `${100 * y}%` });
  }

  saveScreenshot() {
    this.wantsScreenshot = !this.isExact;
    if (this.isExact)
      this.element.querySelector(".texelview-shown").toBlob(file => {
        const link = Object.assign(make("a", ""), { href: URL.createObjectURL(file), download: "texelview.png" });
        link.click();
        setTimeout(() => URL.revokeObjectURL(link.href), 60000);
      });
  }
}

/** The controls that the kernel describes. Each keeps its element, and what the user has set until that is heard. */
class Controls {
  constructor(above, below, uplink) {
    Object.assign(this, { above, below, uplink, rows: new Map(), groups: new Map() });
  }

  show(controls) {
    const groups = new Map();
    for (const control of controls) {
      const row = this.rows.get(control.key) ?? this.create(control);
      this.fill(row, control);
      groups.set(control.group, [...(groups.get(control.group) ?? []), row.element]);
    }
    const elements = [[], []];
    for (const [name, children] of groups) {
      if (!this.groups.has(name)) this.groups.set(name, make("div", `texelview-group texelview-${name}`));
      arrange(this.groups.get(name), children);
      elements[["bar", "zoom", "rivals"].includes(name) ? 0 : 1].push(this.groups.get(name));
    }
    arrange(this.above, elements[0]);
    arrange(this.below, elements[1]);
  }

  create({ kind, key }) {
    const row = { element: make(kind === "button" ? "button" : "label", `texelview-${kind}`), heardBy: 0 };
    row.label = make("span", "", row.element);
    row.input = kind === "button" ? row.element : make(kind === "choice" ? "select" : "input", "", row.element);
    row.text = make("span", "texelview-text", row.element);
    row.input.dataset.key = key;
    // JupyterLab would take Enter, the arrows and the digits.
    if (kind !== "button") row.input.dataset.lmSuppressShortcuts = "true";
    const set = value => {
      row.heardBy = this.uplink.number + 1;
      row.isTyping = false;
      this.uplink.add({ type: "control", key, value, isPassing: kind === "slider" });
    };
    const on = (name, listener) => row.input.addEventListener(name, listener);
    if (kind === "button") on("click", () => set(1));
    if (kind === "choice") on("change", () => set(row.input.selectedIndex));
    if (kind === "switch") {
      row.input.type = "checkbox";
      row.element.prepend(row.input);
      on("change", () => set(Number(row.input.checked)));
    }
    if (kind === "slider") {
      row.input.type = "range";
      on("input", () => set(Number(row.input.value)));
    }
    if (kind === "number") {
      on("input", () => (row.isTyping = true));
      on("focus", () => row.input.select());
      const take = () => {
        const text = row.input.value.trim().replace(",", ".").replace("−", "-");
        if (row.isTyping && text && Number.isFinite(Number(text))) return set(Number(text));
        if (row.isTyping) row.input.value = row.value;
        row.isTyping = false;
      };
      on("blur", take);
      on("keydown", event => event.key === "Enter" && take());
    }
    this.rows.set(key, row);
    return row;
  }

  fill(row, { kind, label, name, text = "", value, choices, last }) {
    setText(row.label, label);
    setText(row.text, text);
    row.input.setAttribute("aria-label", name ?? label);
    if (choices && String(choices) !== row.choices) {
      row.choices = String(choices);
      row.input.replaceChildren(...choices.map(each => new Option(each)));
      row.value = undefined;
    }
    if (kind === "slider") row.input.max = last;
    // Setting a value again would close an open list, and undo a selection.
    if (this.uplink.heard < row.heardBy || row.isTyping || (value === row.value && !row.heardBy)) return;
    Object.assign(row, { value, heardBy: 0 });
    if (kind === "button") row.input.setAttribute("aria-pressed", value);
    else row.input[{ choice: "selectedIndex", switch: "checked" }[kind] ?? "value"] = value;
  }
}

/** Moves none that can stay, as a control that is moved loses the focus. */
function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, i) => parent.children[i] === child || parent.insertBefore(child, parent.children[i]));
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function setLine(line, pairs) {
  line.replaceChildren();
  for (const [title, text] of pairs) {
    const pair = make("span", "", line);
    make("span", "texelview-title", pair, title && `${title} `);
    pair.append(text);
  }
}

function render({ model, el }) {
  const uplink = new Uplink(model);
  const root = make("div", "texelview texelview-waiting tex2jax_ignore mathjax_ignore", el);
  const bar = make("div", "texelview-top", root);
  const above = make("div", "texelview-groups", bar);
  const zoom = make("span", "texelview-title", bar);
  const stage = new Stage(root, model.get("_height"), uplink);
  make("button", "texelview-screenshot", bar, "Screenshot").addEventListener("click", () => stage.saveScreenshot());
  const status = make("div", "texelview-status", root);
  const readout = make("div", "texelview-line texelview-readout", status);
  const quality = make("span", "texelview-title texelview-quality", status);
  const controls = new Controls(above, make("div", "texelview-groups", root), uplink);
  const [figures, remarks, notice] = ["line texelview-figures", "remarks", "notice"].map(name => make("div", `texelview-${name}`, root));
  notice.setAttribute("role", "alert");
  const hider = make("style", "", root);

  const state = { controls: [], readout: [], crosshairs: [], figures: [], zoom: "", remarks: "", notice: "" };
  const showQuality = () =>
    setText(quality, uplink.isUnanswered && !state.notice ? "no answer: the kernel is busy, or has ended" : stage.isExact ? "" : "lossy");
  const showState = news => {
    Object.assign(state, news);
    uplink.hear(state.heard ?? 0);
    controls.show(state.controls);
    stage.mark(state.crosshairs, state.isOnDivider);
    if (news.readout) setLine(readout, news.readout);
    if (news.figures) setLine(figures, news.figures);
    root.classList.toggle("texelview-measuring", Boolean(state.isMeasuring));
    setText(zoom, state.zoom);
    setText(remarks, state.remarks);
    setText(notice, state.notice);
  };
  const appear = () => {
    root.classList.remove("texelview-waiting");
    setText(hider, `.${CSS.escape(model.get("_still_mark"))} { display: none }`);
  };
  let drawing = Promise.resolve();
  const receive = (message, files) => {
    if (message.kind === "state") {
      if (message.notice) appear();
      return showState(message);
    }
    drawing = drawing
      .then(() => stage.draw(message, files?.[0]))
      .catch(console.error)
      .then(() => {
        uplink.acknowledge(message.number);
        root.dataset.isExact = stage.isExact;
        showQuality();
        appear();
      });
  };
  model.on("msg:custom", receive);
  const watch = setInterval(showQuality, 1000);
  // After the size has been observed.
  requestAnimationFrame(() => setTimeout(() => uplink.add({ type: "hello" })));

  return () => {
    model.off("msg:custom", receive);
    clearInterval(watch);
    clearTimeout(uplink.timer);
    stage.observer.disconnect();
    stage.ending.abort();
  };
}

export default { render };
