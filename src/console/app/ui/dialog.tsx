import { createContext, type ReactNode, use, useEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { useAction } from '../api/queries.js';
import { t } from '../state/language.js';
import { Button, type ButtonProps } from './button.js';
import { FormIssuesContext, useActionIssues } from './form-issues.js';
import type { IconName } from './icon.js';
import { ErrorNotice } from './states.js';

/** Closes the nearest dialog. Whatever opens a dialog provides it. */
export const CloseDialog = createContext(() => {});

interface DialogProps {
  title: string;
  wide?: boolean;
  children?: ReactNode;
}

export function Dialog({ title, wide, children }: DialogProps): ReactNode {
  const close = use(CloseDialog);
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>('input, select, textarea')?.focus();
  }, []);
  return createPortal(
    <dialog
      ref={dialog}
      className={wide ? 'wide' : ''}
      aria-label={title}
      onClose={(event) => {
        event.stopPropagation();
        close();
      }}
    >
      <div className="heading">
        <h2 className="grow">{title}</h2>
        <Button icon="close" label={t('Close', 'Cerrar')} onClick={close} />
      </div>
      <div className="stack">{children}</div>
    </dialog>,
    document.body,
  );
}

/** A dialog with a form. It closes when `onSubmit` succeeds, and shows each issue at its field when it fails. */
export function FormDialog({
  onSubmit,
  verb = t('Save', 'Guardar'),
  dismiss = t('Cancel', 'Cancelar'),
  danger,
  disabled,
  summary,
  root,
  children,
  ...dialog
}: DialogProps & {
  onSubmit(): unknown;
  verb?: string;
  dismiss?: string;
  danger?: boolean;
  disabled?: boolean;
  /** Stays in view, above the buttons. */
  summary?: ReactNode;
  /** The path of the form's values in what is saved, such as `rules[2]`. */
  root?: string;
}): ReactNode {
  const close = use(CloseDialog);
  const action = useAction();
  const issues = useActionIssues(action, root);
  return (
    <Dialog {...dialog}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          action.mutate(async () => {
            await onSubmit();
            close();
          });
        }}
      >
        <FormIssuesContext value={issues}>{children}</FormIssuesContext>
        <div className="foot stack">
          <ErrorNotice error={action.error} form={issues} />
          {summary}
          <div className="row end">
            <Button onClick={close}>{dismiss}</Button>
            <Button submit look={danger ? 'danger' : 'primary'} disabled={disabled} busy={action.isPending}>
              {verb}
            </Button>
          </div>
        </div>
      </form>
    </Dialog>
  );
}

/** A button that opens `dialog`, which is mounted afresh each time. */
export function DialogButton({ dialog, ...button }: ButtonProps & { dialog: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)} />
      {open && <CloseDialog value={() => setOpen(false)}>{dialog}</CloseDialog>}
    </>
  );
}

export function EditButton({ dialog }: { dialog: ReactNode }): ReactNode {
  return <DialogButton icon="edit" label={t('Edit', 'Editar')} dialog={dialog} />;
}

export function ConfirmButton({
  verb,
  question,
  onConfirm,
  icon,
}: {
  verb: string;
  question: string;
  onConfirm(): unknown;
  icon?: IconName;
}): ReactNode {
  return (
    <DialogButton
      icon={icon}
      label={icon && verb}
      dialog={
        <FormDialog title={verb} verb={t('Confirm', 'Confirmar')} danger onSubmit={onConfirm}>
          <p>{question}</p>
        </FormDialog>
      }
    >
      {!icon && verb}
    </DialogButton>
  );
}

/** Asks before it deletes: by the thing's `name`, or with a `question` that says what else goes. */
export function DeleteButton({
  onConfirm,
  ...asking
}: { onConfirm(): unknown } & ({ name: string } | { question: string })): ReactNode {
  const question =
    'question' in asking ? asking.question : t(`Delete “${asking.name}”?`, `¿Eliminar «${asking.name}»?`);
  return (
    <ConfirmButton icon="trash" verb={t('Delete', 'Eliminar')} question={question} onConfirm={onConfirm} />
  );
}

/** Takes the place of a `DeleteButton`, and says why the thing cannot be deleted yet. */
export function CannotDeleteButton({ reason }: { reason: string }): ReactNode {
  const verb = t('Delete', 'Eliminar');
  return (
    <DialogButton
      icon="trash"
      label={verb}
      dialog={
        <Dialog title={verb}>
          <p>{reason}</p>
        </Dialog>
      }
    />
  );
}
