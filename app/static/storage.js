// What outlives a reload, until the browser's tab is closed. Storage may be full or forbidden; the page works without.
const inMemory = new Map();

// Returns whether it will outlive a reload.
export function store(key, value) {
  inMemory.set(key, value);
  try {
    sessionStorage.removeItem(`ressdenet-${key}`); // so that a failure cannot leave an older value behind
    sessionStorage.setItem(`ressdenet-${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function stored(key) {
  try {
    return inMemory.get(key) ?? JSON.parse(sessionStorage.getItem(`ressdenet-${key}`));
  } catch {
    return null;
  }
}
