type Rgb = number[];

/** WCAG's AA level for text. */
const READABLE = 4.5;
const WHITE = [255, 255, 255];
const BLACK = [0, 0, 0];
/** Darker than any surface that coloured text stands on. */
const SURFACE = [235, 235, 235];

/** `accent` is the colour itself, `on-accent` is text on it, and `ink` is the colour as text on a light surface. */
export function palette(hex: string): Record<'accent' | 'on-accent' | 'ink', string> {
  const pairs = hex.length === 4 ? hex.replace(/\w/g, '$&$&') : hex;
  const accent = (pairs.match(/\w\w/g) ?? []).map((pair) => Number.parseInt(pair, 16));
  let ink = accent;
  while (contrast(ink, SURFACE) < READABLE) ink = ink.map((channel) => Math.floor(channel * 0.95));
  // Where white falls short, black never does.
  const onAccent = contrast(accent, WHITE) >= READABLE ? WHITE : BLACK;
  return { accent: `rgb(${accent})`, 'on-accent': `rgb(${onAccent})`, ink: `rgb(${ink})` };
}

function contrast(one: Rgb, other: Rgb): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

function luminance(color: Rgb): number {
  const [red = 0, green = 0, blue = 0] = color
    .map((channel) => channel / 255)
    .map((share) => (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
