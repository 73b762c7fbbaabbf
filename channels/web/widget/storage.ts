/** A value that outlives the page. Where the browser forbids storage, or with no `area`, it lasts until the page is left. */
export class StoredValue<Value> {
  /** Set while storage does not hold the latest value. */
  private unsaved: { value: Value | null } | undefined;

  constructor(
    private readonly area: 'localStorage' | 'sessionStorage' | null,
    private readonly key: string,
  ) {}

  get(): Value | null {
    try {
      if (this.unsaved || !this.area) return this.unsaved?.value ?? null;
      return JSON.parse(window[this.area].getItem(this.key) ?? 'null');
    } catch {
      return null;
    }
  }

  set(value: Value | null): void {
    this.unsaved = { value };
    if (!this.area) return;
    try {
      if (value === null) window[this.area].removeItem(this.key);
      else window[this.area].setItem(this.key, JSON.stringify(value));
      this.unsaved = undefined;
    } catch {
      // It stays in `unsaved`.
    }
  }
}
