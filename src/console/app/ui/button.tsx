import type { ReactNode } from 'react';
import { Icon, type IconName } from './icon.js';

export interface ButtonProps {
  look?: 'primary' | 'danger' | 'quiet';
  icon?: IconName;
  /** Names a button that has only an icon. */
  label?: string;
  busy?: boolean;
  disabled?: boolean;
  submit?: boolean;
  onClick?: () => void;
  children?: ReactNode;
}

export function Button({
  look,
  icon,
  label,
  busy,
  disabled,
  submit,
  onClick,
  children,
}: ButtonProps): ReactNode {
  return (
    <button
      type={submit ? 'submit' : 'button'}
      className={`button ${look ?? (children ? '' : 'quiet')}`}
      aria-label={label}
      title={label}
      disabled={disabled || busy}
      onClick={onClick}
    >
      {busy ? <span className="spinner" /> : icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
