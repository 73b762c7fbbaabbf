import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, useQuery } from '../api/queries.js';
import { formatDay, t } from '../state/language.js';
import { DeleteButton, DialogButton, EditButton } from '../ui/dialog.js';
import { Card } from '../ui/layout.js';
import { Loaded } from '../ui/states.js';
import { daysText, hoursText, RESOURCES, type Resource, weekdayNames } from './resource.js';
import { ExceptionDialog, ResourceDialog } from './resource-dialogs.js';

const DELETE = gql(`mutation DeleteResource($id: ID!) { deleteResource(resource: $id) }`);
const REMOVE_EXCEPTION = gql(`mutation RemoveException($id: ID!, $exception: ID!) {
  removeScheduleException(resource: $id, exception: $exception) { id }
}`);

export function NewResourceButton(): ReactNode {
  return (
    <DialogButton icon="plus" dialog={<ResourceDialog />}>
      {t('New resource', 'Nuevo recurso')}
    </DialogButton>
  );
}

export function ResourceList(): ReactNode {
  return (
    <>
      <div>
        <NewResourceButton />
      </div>
      <Loaded query={useQuery(RESOURCES, {})}>
        {({ resources }) => <ResourceCards resources={resources.nodes} />}
      </Loaded>
    </>
  );
}

function ResourceCards({ resources }: { resources: Resource[] }): ReactNode {
  return (
    <div className="cards">
      {resources.map((resource) => {
        const { id, name, timezone, slotMinutes, hours, exceptions } = resource;
        return (
          <Card
            key={id}
            title={name}
            about={`${slotMinutes} min · ${timezone}`}
            actions={
              <>
                <EditButton dialog={<ResourceDialog resource={resource} />} />
                <DeleteButton name={name} onConfirm={() => mutate(DELETE, { id })} />
              </>
            }
          >
            <div>
              {Object.entries(weekdayNames()).map(([day, dayName]) => (
                <p key={day} className="row spread">
                  <span className="muted weekday">{dayName}</span>
                  {hoursText(hours.filter(({ weekday }) => weekday === day))}
                </p>
              ))}
            </div>
            {exceptions.map((exception) => (
              <div key={exception.id} className="item">
                <div className="grow">
                  {daysText(exception)}
                  <small>
                    {hoursText(exception.hours)} {exception.note}
                  </small>
                </div>

                <DeleteButton
                  name={exception.note ?? formatDay(exception.from)}
                  onConfirm={() => mutate(REMOVE_EXCEPTION, { id, exception: exception.id })}
                />
              </div>
            ))}

            <DialogButton icon="plus" dialog={<ExceptionDialog id={id} />}>
              {t('Days off or special hours', 'Días libres u horario especial')}
            </DialogButton>
          </Card>
        );
      })}
    </div>
  );
}
