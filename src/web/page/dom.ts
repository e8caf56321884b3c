// Typed access to the document. Text only ever goes in as text.

export function part<T extends Element>(parent: ParentNode, selector: string, type: new () => T): T {
  const found = parent.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`The page lacks ${selector}.`);
}

export const byId = <T extends Element>(id: string, type: new () => T) => part(document, `#${id}`, type);
export const element = (id: string) => byId(id, HTMLElement);
export const button = (id: string) => byId(id, HTMLButtonElement);
export const input = (id: string) => byId(id, HTMLInputElement);
export const select = (id: string) => byId(id, HTMLSelectElement);

export function shape(name: string, attributes: Record<string, string | number>, text = ""): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.textContent = text;
  return made;
}

/** A screen reader says a live region again whenever it is written to. */
export function setText(id: string, text: string) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** Unlike a disabled button, this one keeps the focus. */
export function setEnabled(id: string, isEnabled: boolean) {
  button(id).setAttribute("aria-disabled", String(!isEnabled));
}

export function onPress(id: string, action: () => void) {
  button(id).onclick = () => {
    if (button(id).getAttribute("aria-disabled") !== "true") action();
  };
}

/** The library's messages start in lower case and have no full stop. */
export function sentence(text: string): string {
  return (
    text.replace(/^[a-z](?=[a-z]|\s[a-z]{2})/, (first) => first.toUpperCase()) + (/[.!?]$|\n/.test(text) ? "" : ".")
  );
}

export function messageOf(error: unknown): string {
  return sentence(error instanceof Error ? error.message : String(error));
}
