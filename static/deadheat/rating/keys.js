// Names the keys that a rater presses, whatever the script of their keyboard.

export const isDigit = (text) => /^\p{Nd}$/u.test(text);

// Returns "digit", a small Latin letter or the key's own name, and "" for a browser's shortcut.
export function nameOfKey({ key, code, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return "";
  if (isDigit(key)) return "digit";
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  // An Arabic keyboard has a question mark of its own.
  if (key === "؟") return "?";
  // On a keyboard for another script, a letter is the key that has it on an English one.
  const isForeign = key === "Process" || /[^ -~]/.test(key);
  return isForeign && code.startsWith("Key") ? code.slice(3).toLowerCase() : key;
}
