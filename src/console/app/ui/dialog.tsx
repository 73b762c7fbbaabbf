import { type ReactNode, useEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { useAction } from '../api/queries.js';
import { t } from '../state/language.js';
import { Button, type ButtonProps } from './button.js';
import type { IconName } from './icon.js';
import { ErrorNotice } from './states.js';

export interface Closable {
  onClose(): void;
}
interface DialogProps extends Closable {
  title: string;
  wide?: boolean;
  children?: ReactNode;
}

export function Dialog({ title, wide, onClose, children }: DialogProps): ReactNode {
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
        onClose();
      }}
    >
      <div className="heading">
        <h2 className="grow">{title}</h2>
        <Button icon="close" label={t('Close', 'Cerrar')} onClick={onClose} />
      </div>
      <div className="stack">{children}</div>
    </dialog>,
    document.body,
  );
}

/** A dialog with a form. It closes when `onSubmit` succeeds, and shows the error when it fails. */
export function FormDialog({
  onSubmit,
  verb = t('Save', 'Guardar'),
  dismiss = t('Cancel', 'Cancelar'),
  danger,
  children,
  ...dialog
}: DialogProps & { onSubmit(): unknown; verb?: string; dismiss?: string; danger?: boolean }): ReactNode {
  const action = useAction();
  return (
    <Dialog {...dialog}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          action.mutate(async () => {
            await onSubmit();
            dialog.onClose();
          });
        }}
      >
        {children}
        <div className="foot stack">
          <ErrorNotice error={action.error} />
          <div className="row end">
            <Button onClick={dialog.onClose}>{dismiss}</Button>
            <Button submit look={danger ? 'danger' : 'primary'} busy={action.isPending}>
              {verb}
            </Button>
          </div>
        </div>
      </form>
    </Dialog>
  );
}

/** A button that opens a dialog. */
export function DialogButton({
  dialog,
  ...button
}: ButtonProps & { dialog(close: () => void): ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}

export function EditButton({ dialog }: { dialog(close: () => void): ReactNode }): ReactNode {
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
      dialog={(close) => (
        <FormDialog title={verb} verb={t('Confirm', 'Confirmar')} danger onSubmit={onConfirm} onClose={close}>
          <p>{question}</p>
        </FormDialog>
      )}
    >
      {!icon && verb}
    </DialogButton>
  );
}

export function DeleteButton({ name, onConfirm }: { name: string; onConfirm(): unknown }): ReactNode {
  return (
    <ConfirmButton
      icon="trash"
      verb={t('Delete', 'Eliminar')}
      question={t(`Delete “${name}”?`, `¿Eliminar «${name}»?`)}
      onConfirm={onConfirm}
    />
  );
}
