import { type CSSProperties, type ReactNode, useEffect, useId, useRef } from 'react';
import { formatDay, t } from '../state/language.js';
import { Icon } from '../ui/icon.js';
import { mapByIndex, scrollIntoView } from '../ui/layout.js';
import { attendanceNames, type Booking, isUnreached, summaryOf, TONES, whoOf } from './booking.js';
import {
  type Column,
  type Ghost,
  hoursShown,
  markOf,
  minuteIn,
  openingsOf,
  type Span,
  spanIn,
  stepOf,
} from './columns.js';
import type { Place } from './place-fields.js';
import { usePlacing } from './use-placing.js';
import { formatMinutes, timeOf } from './wall-time.js';

const PX_PER_MINUTE = 1.5;

interface Props {
  columns: Column[];
  /** The day that is scrolled into view at first. */
  day: string;
  onOpen(booking: Booking): void;
  onBook(at: Partial<Place>): void;
  onMove(booking: Booking, to: Place): void;
}

const spanText = ({ start, end }: Span): string => `${formatMinutes(start)}–${formatMinutes(end)}`;
const dayText = ({ day }: { day: string }): string => formatDay(day, { weekday: 'short', day: 'numeric' });

/** The calendar's grid. Each column is drawn by its own resource's clock, so the browser's zone plays no part. */
export function Grid({ columns, day: chosen, onOpen, onBook, onMove }: Props): ReactNode {
  const grid = useRef<HTMLDivElement>(null);
  const help = useId();
  const shown = hoursShown(columns);
  const placeAt = ({ resource, day }: Column, start: number): Place => ({
    resource: resource.id,
    day,
    time: timeOf(start),
  });
  const { ghost, minuteAt, drag, press, cancel, endsDrag } = usePlacing(
    grid,
    columns,
    shown,
    ({ column: index, start, end, booking }) => {
      const column = columns[index];
      if (!column) return;
      const place = { ...placeAt(column, Math.max(0, start)), minutes: end - start };
      if (booking) onMove(booking, place);
      else onBook(place);
    },
  );
  useEffect(() => {
    const lane = grid.current?.querySelector<HTMLElement>(`.lane[data-day="${chosen}"]`);
    const now = lane?.querySelector<HTMLElement>('.now')?.offsetTop ?? 0;
    grid.current?.scrollTo((lane?.offsetLeft ?? 0) - 90, now - 90);
  }, [chosen]);

  const isShown = ({ start, end }: Span): boolean => start < shown.end && end > shown.start;
  const over = ({ start, end }: Span): CSSProperties => ({
    top: (Math.max(start, shown.start) - shown.start) * PX_PER_MINUTE,
    height: (Math.min(end, shown.end) - Math.max(start, shown.start)) * PX_PER_MINUTE,
  });
  const hours = Array.from(
    { length: (shown.end - shown.start) / 60 },
    (_, index) => shown.start + index * 60,
  );
  const days = [...new Set(columns.map(({ day }) => day))];
  const manyDays = days.length > 1;
  const manyZones = new Set(columns.map(({ resource }) => resource.timezone)).size > 1;
  const target = ghost && columns[ghost.column];

  const lane = (column: Column, index: number): ReactNode => {
    const startAt = (event: { clientY: number }): number =>
      Math.floor(minuteAt(event) / stepOf(column)) * stepOf(column);
    const now = minuteIn(column, Date.now());
    return (
      // biome-ignore lint/a11y: the button at the head of the column books there by keyboard
      <div
        className={`lane ${column.day === columns[index - 1]?.day ? '' : 'first'}`}
        data-day={column.day}
        style={{ backgroundSize: `100% ${60 * PX_PER_MINUTE}px` }}
        onPointerDown={(event) =>
          drag(event, { column: index, start: startAt(event), end: startAt(event) + stepOf(column) }, 'end')
        }
        onClick={(event) => endsDrag(event) || onBook(placeAt(column, startAt(event)))}
      >
        {mapByIndex(openingsOf(column), (span) => (
          <div className="open" style={over(span)} />
        ))}
        {mapByIndex(column.busy, (busy) => {
          const span = spanIn(column, busy);
          return (
            isShown(span) && (
              <div className="busy" style={over(span)}>
                {busy.held
                  ? t('Held for the waiting list', 'Apartado para la lista de espera')
                  : t('Busy in a calendar', 'Ocupado en un calendario')}
              </div>
            )
          );
        })}
        {column.bookings.map((booking) => {
          const span = spanIn(column, booking);
          const from: Ghost = { ...span, column: index, booking };
          const warned = isUnreached(booking) || booking.outsideHours;
          const label = `${summaryOf(booking)} · ${attendanceNames()[booking.attendance]}`;
          return (
            <div key={booking.id}>
              {booking.bufferMinutes > 0 && (
                <div
                  className="buffer"
                  style={over({ start: span.end, end: span.end + booking.bufferMinutes })}
                />
              )}
              <button
                type="button"
                className={`event ${TONES[booking.attendance]} ${ghost?.booking?.id === booking.id ? 'lifted' : ''}`}
                style={over(span)}
                title={label}
                aria-label={label}
                aria-describedby={help}
                onPointerDown={(event) => drag(event, from, 'whole')}
                onKeyDown={(event) => press(event, from)}
                onBlur={cancel}
                onClick={(event) => {
                  event.stopPropagation();
                  if (!endsDrag(event)) onOpen(booking);
                }}
              >
                <strong className="clip">
                  {warned && <Icon name="alert" />}
                  {booking.attendance !== 'UNKNOWN' && (
                    <Icon name={booking.attendance === 'NO_SHOW' ? 'close' : 'check'} />
                  )}
                  {whoOf(booking)}
                </strong>
                <span className="clip">
                  {[formatMinutes(span.start), booking.service?.name].filter(Boolean).join(' · ')}
                </span>
                <span className="grip" onPointerDown={(event) => drag(event, from, 'end')} />
              </button>
            </div>
          );
        })}
        {now >= shown.start && now < shown.end && (
          <div className="now" style={over({ start: now, end: now })} />
        )}
        {ghost?.column === index && (
          <div
            key={spanText(ghost)}
            ref={ghost.booking && scrollIntoView}
            className="ghost"
            style={over(ghost)}
          >
            {spanText(ghost)}
          </div>
        )}
      </div>
    );
  };

  return (
    <>
      <div ref={grid} className="calendar">
        <div
          className="sheet"
          style={{
            gridTemplateColumns: `auto repeat(${columns.length}, minmax(${manyDays ? 64 : 112}px, 1fr))`,
          }}
        >
          <div className="corner" style={{ gridRow: `span ${manyDays ? 2 : 1}` }} />
          {manyDays &&
            days.map((day) => (
              <strong
                key={day}
                className="date weekday"
                style={{ gridColumn: `span ${columns.length / days.length}` }}
              >
                {dayText({ day })}
              </strong>
            ))}
          {mapByIndex(columns, (column) => (
            <button
              type="button"
              className="head"
              title={`${t('Book', 'Reservar')}: ${column.resource.name}, ${dayText(column)}`}
              onClick={() => onBook({ resource: column.resource.id, day: column.day })}
            >
              <span className="clip">{column.resource.name}</span>
              {manyZones && <small className="clip">{column.resource.timezone}</small>}
              {markOf(column) && <small className="mark brief">{markOf(column)}</small>}
            </button>
          ))}
          <div className="hours" aria-hidden="true">
            {hours.map((hour) => (
              <small key={hour} style={{ height: 60 * PX_PER_MINUTE }}>
                {formatMinutes(hour)}
              </small>
            ))}
          </div>
          {mapByIndex(columns, lane)}
        </div>
      </div>
      <small id={help}>
        {t(
          'Press a free time to book. Drag a booking to move it; on a phone, hold it first. By keyboard: arrows move it, Shift with them changes its length, and Enter drops it.',
          'Pulsa una hora libre para reservar. Arrastra una reserva para moverla; en el teléfono, mantenla pulsada antes. Con el teclado: las flechas la mueven, con Mayús cambian su duración, y Enter la suelta.',
        )}
      </small>
      <span className="visually-hidden" role="status">
        {ghost && target && `${target.resource.name}, ${dayText(target)}, ${spanText(ghost)}`}
      </span>
    </>
  );
}
