import { useEffect, useState } from 'react';
import { gql, type ResultOf, type RowOf } from '../api/graphql.js';
import { type Query, useAllPages, useQuery } from '../api/queries.js';
import { BROWSER_ZONE, today } from '../state/dates.js';
import { wallTime } from './wall-time.js';

// Operators may not list `resources`, but `hoursOn` names them all.
const RESOURCES = gql(`query DiaryResources($day: String!) {
  hoursOn(day: $day) { resource { id name timezone slotMinutes } }
  diarySettings { currency }
}`);
const SERVICES = gql(`query DiaryServices($after: String) {
  page: services(first: 100, after: $after) {
    nodes { id name minutes bufferMinutes price aliases everyResource resources { id name } }
    pageInfo { hasNextPage endCursor }
  }
}`);

export type DiaryResource = ResultOf<typeof RESOURCES>['hoursOn'][number]['resource'];
export type Service = RowOf<typeof SERVICES>;

/** What can be booked. */
export interface Diary {
  resources: DiaryResource[];
  services: Service[];
  currency: string | null;
  /** The date at the business, which is not always the browser's. */
  today: string;
}

export function useDiary(): Query<Diary> {
  // A desk's screen stays on overnight, so the date and the calendar's line for now must move by themselves.
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 60_000);
    return () => clearInterval(timer);
  }, []);
  const resources = useQuery(RESOURCES, { day: today() }, { keepPrevious: true });
  const services = useAllPages(SERVICES);
  const queries = [resources, services];
  return {
    error: queries.find(({ error }) => error)?.error ?? null,
    refetch() {
      for (const query of queries) if (query.error) query.refetch();
    },
    data: resources.data &&
      services.data && {
        resources: resources.data.hoursOn.map(({ resource }) => resource),
        services: services.data.toSorted((one, other) => one.name.localeCompare(other.name)),
        currency: resources.data.diarySettings.currency,
        today: wallTime(now, resources.data.hoursOn[0]?.resource.timezone ?? BROWSER_ZONE).day,
      },
  };
}

export function gives(resource: string, service: Service | undefined): boolean {
  return !service?.resources.length || service.resources.some(({ id }) => id === resource);
}
