/** A promise that the test settles itself, to hold a fake's answer back. */
export function gate() {
  let open;
  const passed = new Promise((resolve) => {
    open = resolve;
  });
  return { passed, open };
}
