import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { BOOKING, summaryOf } from '../bookings/booking.js';
import { BookingDetails } from '../bookings/booking-details.js';
import { SAMPLES, SamplesNotice } from '../bookings/samples.js';
import { ServiceDialog } from '../bookings/services-tab.js';
import { useDiary } from '../bookings/use-diary.js';
import { t } from '../state/language.js';
import { Link } from '../state/router.js';
import { Button } from '../ui/button.js';
import { DialogButton } from '../ui/dialog.js';
import { Chips } from '../ui/layout.js';
import { ErrorNotice, Notice } from '../ui/states.js';
import { HoursDialog } from './hours-dialog.js';
import { SetupStep } from './setup-step.js';
import { Trial } from './trial.js';

const LATEST = gql(`query LatestBooking { tenant { country } bookings(first: 1) { nodes { ...Booking } } }`, [
  BOOKING,
]);

/** Steps 2 to 4, for an agent that takes bookings: the owner's hours, their services, and a booking on both. */
export function DiarySteps({
  agent,
}: {
  agent?: { id: string; config: { language: string; timezone: string } };
}): ReactNode {
  const { data: diary, error } = useDiary();
  const { data: found } = useQuery(SAMPLES, {});
  const { data: latest } = useQuery(LATEST, {});
  const [keepsSamples, setKeepsSamples] = useState(false);
  const samples = found?.samples;
  const resources =
    diary?.resources.map(({ name }) => name).filter((name) => !samples?.resources.includes(name)) ?? [];
  const services = diary?.services.filter(({ name }) => !samples?.services.includes(name)) ?? [];
  const booking = latest?.bookings.nodes.find(({ resource }) => resources.includes(resource.name));
  // The owner says what becomes of the samples before adding anything beside them.
  const asks = Boolean(samples) && !keepsSamples;
  const ready = agent && diary && found && latest && (!asks || resources.length > 0);
  return (
    <>
      <SetupStep
        number={2}
        done={resources.length > 0}
        title={t('Say who takes bookings, and when', 'Di quién atiende, y cuándo')}
        about={t(
          'Each person or room has its own hours and its own column.',
          'Cada persona o sala tiene su horario y su columna.',
        )}
      >
        <ErrorNotice error={error} />
        {agent && asks && (
          <SamplesNotice>
            <Button onClick={() => setKeepsSamples(true)}>
              {t('Keep them for now', 'Dejarlos por ahora')}
            </Button>
          </SamplesNotice>
        )}
        <Chips items={resources} />
        {ready && (
          <div className="row">
            <DialogButton
              look={resources.length === 0 ? 'primary' : undefined}
              icon="plus"
              dialog={<HoursDialog timezone={agent.config.timezone} asksCountry={!latest.tenant.country} />}
            >
              {t('Add a person or room', 'Añadir una persona o sala')}
            </DialogButton>
            {resources.length > 0 && (
              <Link to="/bookings/hours">{t('Change the hours', 'Cambiar los horarios')}</Link>
            )}
          </div>
        )}
      </SetupStep>
      <SetupStep
        number={3}
        done={services.length > 0}
        title={t('List your services', 'Anota tus servicios')}
        about={t(
          'What customers come for, how long it takes and what it costs.',
          'A qué vienen tus clientes, cuánto dura y cuánto cuesta.',
        )}
      >
        <Chips items={services.map(({ name, minutes }) => `${name} · ${minutes} min`)} />
        {ready && resources.length > 0 && (
          <div className="row">
            <DialogButton
              look={services.length === 0 ? 'primary' : undefined}
              icon="plus"
              dialog={<ServiceDialog diary={diary} />}
            >
              {t('Add a service', 'Añadir un servicio')}
            </DialogButton>
            {services.length > 0 && (
              <Link to="/bookings/services">{t('Change the services', 'Cambiar los servicios')}</Link>
            )}
          </div>
        )}
      </SetupStep>
      <SetupStep
        number={4}
        done={Boolean(booking)}
        title={t('Make a test booking', 'Haz una reserva de prueba')}
        about={t(
          'Book as a customer would. It takes a real time, so cancel it afterwards.',
          'Reserva como lo haría un cliente. Ocupa una hora de verdad, así que anúlala después.',
        )}
      >
        {ready && resources.length > 0 && (
          <Trial key={agent.id} agent={agent.id} language={agent.config.language} />
        )}
        {booking?.status === 'CONFIRMED' && (
          <Notice tone="good">
            <span className="grow">
              {t('Latest booking', 'Última reserva')}: {summaryOf(booking)}
            </span>
            <DialogButton dialog={<BookingDetails id={booking.id} />}>{t('Open', 'Abrir')}</DialogButton>
          </Notice>
        )}
      </SetupStep>
    </>
  );
}
