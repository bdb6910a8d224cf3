// Times an input to the last change that it makes to a picture, whether that is SVG, an <img> or a canvas.
(() => {
  let changed = 0;
  const note = () => (changed = performance.now());
  const drawn = (node) => node instanceof SVGElement && (node.getRootNode().host || node.closest(".jp-OutputArea"));
  const observer = new MutationObserver((records) => records.some((r) => drawn(r.target)) && note());
  const options = { subtree: true, childList: true, attributeFilter: ["d"] };
  observer.observe(document, options);
  document.addEventListener("load", (event) => event.target instanceof HTMLImageElement && note(), true);

  const after = (prototype, name, then) => {
    const original = prototype[name];
    prototype[name] = function (...args) {
      const result = original.apply(this, args);
      then(result);
      return result;
    };
  };
  after(Element.prototype, "attachShadow", (root) => observer.observe(root, options));
  after(CanvasRenderingContext2D.prototype, "drawImage", note);

  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  // `key` is a key's name, or "click".
  window.timeKey = async (element, key, rest) => {
    const start = performance.now();
    if (key === "click") element.click();
    else element.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    while (changed < start && performance.now() < start + 3000) await sleep(4);
    await sleep(rest);
    return changed < start ? null : changed - start;
  };

  // A slow network: hold back everything sent to the kernel, in order.
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    window.lag ? setTimeout(() => send.call(this, data), window.lag) : send.call(this, data);
  };
})();
