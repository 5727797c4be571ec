// What the user has chosen for this page. A browser that refuses storage forgets it.

/** @type {(name: string, value?: string) => string} */
export function preference(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(name, value);
    return localStorage.getItem(name) ?? "";
  } catch {
    return value ?? "";
  }
}
