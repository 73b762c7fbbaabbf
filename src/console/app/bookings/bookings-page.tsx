import { type ReactNode, useState } from 'react';
import { t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { DialogButton } from '../ui/dialog.js';
import { Page, Tabs } from '../ui/layout.js';
import { Empty, Loaded } from '../ui/states.js';
import { BookingList } from './booking-list.js';
import { CalendarTab } from './calendar-tab.js';
import { CalendarsTab } from './calendars-tab.js';
import { ClosuresTab } from './closures-tab.js';
import { FindBooking } from './find-booking.js';
import { BookingForm } from './new-booking.js';
import { RemindersTab } from './reminders-tab.js';
import { NewResourceButton, ResourceList } from './resource-list.js';
import { SamplesNotice } from './samples.js';
import { ServicesTab } from './services-tab.js';
import { type Diary, useDiary } from './use-diary.js';
import { WaitlistTab } from './waitlist-tab.js';

export function BookingsPage({ route: [tab = 'calendar'] }: { route: string[] }): ReactNode {
  const query = useDiary();
  const [picked, setPicked] = useState<string>();
  const tabs = (diary: Diary): ReactNode => {
    const day = { value: picked ?? diary.today, onChange: setPicked };
    const pages: Record<string, [name: string, page: ReactNode]> = {
      calendar: [t('Calendar', 'Agenda'), <CalendarTab key="tab" diary={diary} day={day} />],
      list: [t('Day’s list', 'Lista del día'), <BookingList key="tab" diary={diary} day={day} />],
      waitlist: [t('Waiting list', 'Lista de espera'), <WaitlistTab key="tab" diary={diary} />],
      closures: [t('Closures', 'Cierres'), <ClosuresTab key="tab" diary={diary} />],
      services: [t('Services', 'Servicios'), <ServicesTab key="tab" diary={diary} />],
      ...(isAdmin() && {
        hours: [t('Resources and hours', 'Recursos y horarios'), <ResourceList key="tab" />],
        reminders: [t('Reminders and rules', 'Recordatorios y normas'), <RemindersTab key="tab" />],
      }),
      calendars: [t('Outside calendars', 'Calendarios externos'), <CalendarsTab key="tab" diary={diary} />],
    };
    const current = Object.hasOwn(pages, tab) ? tab : 'calendar';
    return (
      <>
        <Tabs
          base="/bookings"
          current={current}
          tabs={Object.fromEntries(Object.entries(pages).map(([id, [name]]) => [id, name]))}
        />
        {isAdmin() && (current === 'hours' || current === 'services') && <SamplesNotice />}
        {pages[current]?.[1]}
      </>
    );
  };
  return (
    <Page
      title={t('Bookings', 'Reservas')}
      actions={
        query.data?.resources[0] && (
          <>
            <DialogButton dialog={<FindBooking />}>{t('Find', 'Buscar')}</DialogButton>
            <DialogButton
              look="primary"
              icon="plus"
              dialog={<BookingForm diary={query.data} at={{ day: picked ?? query.data.today }} />}
            >
              {t('New booking', 'Nueva reserva')}
            </DialogButton>
          </>
        )
      }
    >
      <Loaded query={query}>
        {(diary) =>
          diary.resources.length > 0 ? (
            tabs(diary)
          ) : (
            <Empty icon="calendar" title={t('No resources yet', 'Aún no hay recursos')}>
              {t(
                'A resource is a person or a room that takes bookings in its hours.',
                'Un recurso es una persona o sala que recibe reservas en su horario.',
              )}
              {isAdmin() && <NewResourceButton />}
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
