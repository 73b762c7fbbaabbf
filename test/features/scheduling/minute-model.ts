import fc from 'fast-check';

// A diary worked out minute by minute, by watching the clock. It shares no code with the product, and adds no offsets.

export const MINUTE = 60_000;
const DAY = 1440 * MINUTE;

/** Every minute around a date, with the latest time of that date that the zone's clocks have reached by then. */
export function minutesAround(timeZone, date) {
  const clock = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  const minutes = [];
  let reached = '';
  for (let instant = Date.parse(date) - DAY; instant < Date.parse(date) + 2 * DAY; instant += MINUTE) {
    const reading = clock.format(instant);
    if (reading > reached) reached = reading;
    minutes.push({ instant, time: reached.startsWith(date) ? reached.slice(11) : null });
  }
  return minutes;
}

/** The instants at which a booking can start on that date. `busy` has `{ start, end }`, a booking's with its buffer. */
export function freeByTheMinute(minutes, { hours, closure, slotMinutes, service, busy }) {
  const placeIn = (list, time) =>
    list.findIndex(({ from, to }) => time !== null && from <= time && time < to);
  const opening = minutes.map(({ time }) => {
    const places = [placeIn(hours, time), closure ? placeIn(closure, time) : 0];
    return places.includes(-1) ? null : String(places);
  });
  const taken = minutes.map(({ instant }) =>
    busy.some(({ start, end }) => start <= instant && instant < end),
  );
  const length = service?.minutes ?? slotMinutes;
  const whole = length + (service?.bufferMinutes ?? 0);
  const step = slotMinutes % length === 0 ? length : slotMinutes;

  let opened = 0;
  return minutes
    .filter(({ instant }, at) => {
      if (opening[at] === null) return false;
      if (opening[at] !== opening[at - 1]) opened = at;
      const fits = opening
        .slice(at, at + length)
        .every((one) => (service ? one !== null : one === opening[at]));
      if (!fits || taken.slice(at, at + whole).includes(true)) return false;
      if ((at - opened) % step === 0) return true;
      const neighbours = [...taken.slice(at - 5, at), ...taken.slice(at + whole, at + whole + 5)];
      return Boolean(service) && instant % (5 * MINUTE) === 0 && neighbours.includes(true);
    })
    .map(({ instant }) => instant);
}

const clockText = (quarter) =>
  `${String(Math.floor(quarter / 4)).padStart(2, '0')}:${String((quarter % 4) * 15).padStart(2, '0')}`;

/** Openings of at least `quarters` of an hour. Some touch, and many edges are in the hours in which clocks change. */
const openings = (quarters) =>
  fc
    .tuple(
      fc.uniqueArray(fc.oneof(fc.nat(16), fc.nat(96), fc.constant(96)), { minLength: 2, maxLength: 6 }),
      fc.nat(5),
    )
    .map(([edges, gap]) =>
      edges
        .sort((one, other) => one - other)
        .flatMap((to, index) =>
          index === 0 || index === gap || to - edges[index - 1] < quarters
            ? []
            : { from: clockText(edges[index - 1]), to: clockText(to) },
        ),
    );

/** A day of a diary. Its busy times are minutes from the start of the date, and may overlap. */
export const diaryDay = fc.record({
  hours: openings(4).filter((list) => list.length > 0),
  closure: fc.oneof({ weight: 2, arbitrary: fc.constant(null) }, openings(1)),
  slotMinutes: fc.constantFrom(15, 20, 30, 45, 60),
  service: fc.option(
    fc.record({
      minutes: fc.constantFrom(10, 20, 22, 30, 45, 90),
      bufferMinutes: fc.constantFrom(0, 0, 7, 15, 60),
    }),
  ),
  busy: fc.array(
    fc.record({ at: fc.integer({ min: -120, max: 1560 }), minutes: fc.integer({ min: 1, max: 150 }) }),
    {
      minLength: 2,
      maxLength: 10,
    },
  ),
});

export function spansOf(minutes, busy) {
  const midnight = minutes.find(({ time }) => time !== null).instant;
  return busy
    .map(({ at, minutes }) => ({ start: midnight + at * MINUTE, end: midnight + (at + minutes) * MINUTE }))
    .sort((one, other) => one.start - other.start);
}
