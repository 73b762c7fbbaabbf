import type { ReactNode } from 'react';
import { chooseLanguage, LANGUAGE, t } from '../state/language.js';
import { Button } from '../ui/button.js';

export function Brand(): ReactNode {
  return (
    <span className="brand">
      <b aria-hidden="true">T</b>Turno
    </span>
  );
}

export function LanguageSwitch(): ReactNode {
  return (
    <Button look="quiet" onClick={() => chooseLanguage(LANGUAGE.get() === 'es' ? 'en' : 'es')}>
      {t('Español', 'English')}
    </Button>
  );
}
