// Connects one figure's controls, frames, picture and pointer. `view.py` is the other half.

const GONE = "The kernel has stopped, so this picture is frozen. Run the notebook's cells again to revive it.";
const SLOW = "Waiting for the kernel, which is busy or out of reach. The picture does not match the controls yet.";
const PATIENCE = 4000; // ms

async function render({ model, el }) {
  const manager = model.widget_manager;
  const specs = model.get("controls");
  // Reading the controls' own models spares a trip to the kernel.
  const controls = await Promise.all(specs.map((spec) => manager.get_model(spec.model)));

  const host = el.appendChild(document.createElement("div")); // ipywidgets resets the size of `el` itself
  host.className = "lk-picture";
  host.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
  const picture = new Picture(host, model.get("shape"));
  const pointer = new Pointer(picture, (event) => frames.point(event));
  const position = () => controls.map((control, i) => control.get(specs[i].trait));
  const frames = new Frames(model, position, (frame) => (picture.show(frame), pointer.show(frame)));

  let gone = false;
  let patience = null;
  frames.waiting = (waiting) => {
    if (gone) return;
    picture.sheets.classList.toggle("waiting", waiting && frames.visible); // or it would scroll into view faded
    host.dataset.settled = !waiting;
    clearTimeout(patience);
    if (waiting && frames.visible) patience = setTimeout(() => picture.say("status", SLOW), PATIENCE);
    if (!waiting) picture.say("status", "");
  };
  const freeze = () => {
    gone = true;
    clearTimeout(patience);
    frames.close();
    frames.update = () => {};
    picture.sheets.classList.add("waiting");
    picture.say("status", GONE);
  };

  const undo = [];
  const listen = (source, name, handler) => {
    source.on(name, handler);
    undo.push(() => source.off(name, handler));
  };
  const watch = (signal, handler) => {
    signal?.connect(handler);
    undo.push(() => signal?.disconnect(handler));
  };
  const takePushed = () => {
    const pushed = model.get("pushed");
    if (pushed.sheets) frames.display(frames.keep(pushed, {}), performance.now());
    frames.update();
  };
  controls.forEach((control, i) => listen(control, `change:${specs[i].trait}`, () => frames.moved(i)));
  listen(model, "msg:custom", (reply) => frames.receive(reply));
  listen(model, "change", () => {
    const fresh = model.get("pushed").epoch > frames.epoch;
    frames.expire(model.get("epoch"));
    fresh ? takePushed() : frames.update();
  });
  watch(manager.kernel?.statusChanged, (_, status) => /restarting|dead/.test(status) && freeze());
  watch(manager.kernel?.disposed, freeze);
  watch(manager.kernel?.connectionStatusChanged, (_, status) => {
    if (status !== "connected") return;
    frames.asked.clear(); // their replies may have been lost
    frames.update();
  });

  const onScreen = new IntersectionObserver((entries) => {
    frames.visible = entries.at(-1).isIntersecting;
    meetControls(el, (slot) => {
      const control = specs.findIndex((spec) => spec.slot === slot);
      if (control >= 0) frames.favour(control);
    });
    frames.update();
  });
  onScreen.observe(host);
  takePushed();

  return () => {
    onScreen.disconnect();
    clearTimeout(patience);
    frames.close();
    undo.forEach((step) => step());
  };
}

// Notice when a control is reached for, and name each slider's handle for screen readers, as ipywidgets does not.
function meetControls(el, reached) {
  const row = el.closest(".lk-figure")?.querySelector(".lk-controls");
  [...(row?.children ?? [])].forEach((control, slot) => {
    control.onpointerenter = () => reached(slot);
    for (const handle of control.querySelectorAll(".noUi-handle")) {
      handle.setAttribute("aria-label", control.querySelector("label").textContent);
      handle.onfocus = () => reached(slot);
    }
  });
}

export default { render };
