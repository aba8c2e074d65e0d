// Strings reach the page only as text nodes and attribute values, never as markup.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const element = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
export const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Choices that have not changed are left alone, since the menu may be open.
export function offer(menu, items, value) {
  const isSame = menu.length === items.length && items.every(({ key, title }, n) => menu[n].value === key && menu[n].textContent === title);
  if (!isSame) menu.replaceChildren(...items.map(({ key, title }) => new Option(title, key)));
  menu.value = value;
}

// A button that does not apply keeps its place and its focus, and does nothing.
export const enable = (id, isEnabled) => (byId(id).ariaDisabled = !isEnabled);
export const onPress = (id, act) => byId(id).addEventListener("click", (event) => byId(id).ariaDisabled !== "true" && act(event));

export const focusList = () => byId("list").focus({ preventScroll: true });
export const jpegUrl = (picture) => `data:image/jpeg;base64,${picture}`;

export function say(message, isError = false) {
  byId("status").textContent = message;
  byId("status").classList.toggle("error", isError);
}
