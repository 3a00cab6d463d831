// The window on a picture. It follows the current node from step to step, and can be panned and zoomed.

const [ZOOM_STEP, MOST_ZOOM, STAGE_MARGIN] = [1.4, 8, 8];

class Stage {
  zoom = 1;
  followedTo = [0, 0]; // Where it was last scrolled to by itself. Anywhere else, the user has panned it.

  constructor(element) {
    this.element = element;
    element.onpointerdown = (event) => this.beginDrag(event);
    element.onpointerup = element.onpointercancel = () => this.endDrag();
    new ResizeObserver(() => this.redraw()).observe(element, { box: "border-box" });
  }

  show(view, step) {
    if (view === this.view && step === this.step) return void this.draw();
    if (view !== this.view) this.element.replaceChildren(view.element);
    Object.assign(this, { view, step });
    this.follow(this.draw());
  }

  zoomBy(factor) {
    this.zoom *= factor;
    this.redraw();
  }

  pan(across, down) {
    this.element.scrollBy((across * this.element.clientWidth) / 5, (down * this.element.clientHeight) / 5);
  }

  // Draw the picture at its present scale, and return where the current node is on the screen.
  draw() {
    const { view, element } = this;
    const [width, height] = [element.offsetWidth - STAGE_MARGIN, element.offsetHeight - STAGE_MARGIN];
    if (!view || width <= 0 || height <= 0) return null; // hidden, for now
    const { usual, least } = view.scales(width, height);
    this.zoom = Math.min(Math.max(this.zoom, least / usual), MOST_ZOOM);
    const box = view.draw(this.step, usual * this.zoom);
    // A board that is larger than the stage is shrunk, unless the user has zoomed in on it.
    const room = [element.clientWidth / box.width, element.clientHeight / box.height];
    const fitting = 0.9 * Math.min(...room) * Math.max(this.zoom, 1);
    return fitting < 1 ? view.draw(this.step, usual * this.zoom * fitting) : box;
  }

  // Draw at a new size, and keep in the middle what was there.
  redraw() {
    if (!this.view) return;
    const { scrollLeft, scrollTop } = this.element;
    const isPanned = Math.hypot(scrollLeft - this.followedTo[0], scrollTop - this.followedTo[1]) > 2;
    const [x, y] = this.middle();
    const before = this.view.element.getBoundingClientRect();
    const current = this.draw();
    if (!current) return;
    const after = this.view.element.getBoundingClientRect();
    const across = after.x + ((x - before.x) / before.width) * after.width - x;
    const down = after.y + ((y - before.y) / before.height) * after.height - y;
    this.element.scrollBy(across || 0, down || 0);
    if (isPanned) this.followedTo = [-Infinity, -Infinity];
    else this.follow(this.draw());
  }

  middle() {
    const { clientLeft, clientTop, clientWidth, clientHeight } = this.element;
    const { x, y } = this.element.getBoundingClientRect();
    return [x + clientLeft + clientWidth / 2, y + clientTop + clientHeight / 2];
  }

  // Bring the box to the middle if it is near an edge, or past one.
  follow(box) {
    if (!box) return;
    const { element } = this;
    const [x, y] = this.middle();
    const [across, down] = [box.x + box.width / 2 - x, box.y + box.height / 2 - y];
    element.scrollBy(
      Math.abs(across) + box.width / 2 > element.clientWidth * 0.4 ? across : 0,
      Math.abs(down) + box.height / 2 > element.clientHeight * 0.35 ? down : 0,
    );
    this.followedTo = [element.scrollLeft, element.scrollTop];
  }

  // A finger scrolls the stage by itself, and so does the mouse on a scroll bar.
  beginDrag(start) {
    const { element } = this;
    const { x, y } = element.getBoundingClientRect();
    const isOnBar = start.clientX - x > element.clientWidth || start.clientY - y > element.clientHeight;
    if (start.pointerType !== "mouse" || start.button !== 0 || isOnBar) return;
    const [left, top] = [element.scrollLeft + start.clientX, element.scrollTop + start.clientY];
    element.setPointerCapture(start.pointerId);
    element.onpointermove = (event) => element.scrollTo(left - event.clientX, top - event.clientY);
  }

  // The stage lets go of the focus that the click gave it, so that the arrow keys go on stepping.
  endDrag() {
    this.element.onpointermove = null;
    this.element.blur();
  }
}
