// Keeps the page up to date, and adds this browser's key to each form.

const refreshEvery = 2000;
const refreshTimeout = 15000;
// A press that comes sooner after a button has moved was aimed at something else.
const settleTime = 500;

/**
 * When each answer form last appeared, moved or changed.
 * @type {WeakMap<Element, number>}
 */
const disturbed = new WeakMap();

/**
 * The key that a session needs in order to change anything.
 * @returns {string}
 */
function browserKey() {
  const key = localStorage.getItem("key") ?? crypto.getRandomValues(new Uint32Array(8)).join("-");
  localStorage.setItem("key", key);
  return key;
}

/**
 * Makes one node like another, and keeps what the person has done to it: focus, choices and open sections.
 * @param {Node} node
 * @param {Node} fresh
 */
function patch(node, fresh) {
  if (node instanceof Element && fresh instanceof Element) {
    patchAttributes(node, fresh);
    patchChildren(node, fresh);
  } else if (node.nodeValue !== fresh.nodeValue) {
    node.nodeValue = fresh.nodeValue;
  }
}

/**
 * @param {Element} element
 * @param {Element} fresh
 */
function patchAttributes(element, fresh) {
  for (const name of new Set([...element.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === element.getAttribute(name)) continue;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

/**
 * @param {Element} parent
 * @param {Element} fresh
 */
function patchChildren(parent, fresh) {
  const wanted = [...fresh.childNodes];
  const kinds = new Set(wanted.map(kindOf));
  for (const child of Array.from(parent.childNodes)) {
    if (!kinds.has(kindOf(child))) child.remove();
  }
  wanted.forEach((want, i) => {
    const rest = [...parent.childNodes].slice(i);
    // Text is cheap to make, and moving an element would cost it its focus.
    const match = (want instanceof Element ? rest : rest.slice(0, 1)).find((child) => kindOf(child) === kindOf(want));
    if (!match) {
      parent.insertBefore(want, rest[0] ?? null);
      return;
    }
    while (rest[0] instanceof Text && rest[0] !== match) rest.shift()?.remove();
    if (rest[0] !== match) parent.insertBefore(match, rest[0] ?? null);
    patch(match, want);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * A node is reused only for one of its kind, so a choice made for one request never passes to another.
 * @param {Node} node
 * @returns {string}
 */
function kindOf(node) {
  return node instanceof Element ? `${node.nodeName}#${node.getAttribute("id")}` : node.nodeName;
}

/**
 * Describes each answer form by its place on the screen and the requests that it names.
 * @returns {Map<Element, string>}
 */
function answerForms() {
  const forms = [...document.querySelectorAll("form[action='/answer']")];
  return new Map(forms.map((form) => {
    const ids = [...form.querySelectorAll("[name=id]")].map((input) => input.getAttribute("value"));
    return [form, `${Math.round(form.getBoundingClientRect().top)} ${ids.join()}`];
  }));
}

/** @param {Document} fresh */
function show(fresh) {
  const before = answerForms();
  document.title = fresh.title;
  patch(document.body, fresh.body);
  for (const [form, state] of answerForms()) {
    if (before.get(form) !== state) disturbed.set(form, performance.now());
  }
}

// XMLHttpRequest parses the page itself, so no string of markup is ever handled here.
function refresh() {
  const request = new XMLHttpRequest();
  request.open("GET", location.href);
  request.responseType = "document";
  request.timeout = refreshTimeout;
  request.addEventListener("loadend", () => {
    const fresh = request.responseXML;
    const signedOut = fresh?.querySelector(".login");
    const live = fresh?.body.hasAttribute("data-live");
    document.documentElement.classList.toggle("unreachable", !live);
    if (signedOut) location.reload();
    else if (fresh && live) show(fresh);
    setTimeout(refresh, refreshEvery);
  });
  request.send();
}

document.addEventListener("submit", (event) => {
  const since = event.target instanceof Element ? disturbed.get(event.target) : undefined;
  if (since !== undefined && performance.now() - since < settleTime) event.preventDefault();
});

document.addEventListener("formdata", (event) => {
  /** @type {FormDataEvent} */ (event).formData.set("key", browserKey());
});

// After an answer the next request takes the last one's place, where a double press would land.
for (const form of answerForms().keys()) disturbed.set(form, performance.now());

if (document.body.hasAttribute("data-live")) setTimeout(refresh, refreshEvery);
