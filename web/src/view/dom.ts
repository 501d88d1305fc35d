// Text only ever becomes text nodes here, so a key can never become markup.

export type Child = Node | string | false | undefined;

/** Attributes, where true is an empty one and false is none; and listeners, named as in "onclick". */
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

function build<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as EventListener);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

export function h<T extends keyof HTMLElementTagNameMap>(
  tag: T,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[T] {
  return build(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill(parent: ParentNode, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** Sets a CSS variable. A strict Content-Security-Policy allows this, and not a style attribute. */
export function styled<E extends HTMLElement>(element: E, name: string, value: number): E {
  element.style.setProperty(name, String(value));
  return element;
}

export function button(label: Child, onclick: () => unknown, attributes: Attributes = {}): HTMLButtonElement {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** The attributes of a field that takes code or keys, which no keyboard should correct. */
export const verbatim = { spellcheck: "false", autocomplete: "off", autocapitalize: "off", autocorrect: "off" };
