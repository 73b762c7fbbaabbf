import { t } from '../state/language.js';
import type { IconName } from '../ui/icon.js';

/** How each preset and template is shown, by its id. */
export function presetLabels(): Record<string, [icon: IconName, name: string, about: string]> {
  return {
    citas: [
      'calendar',
      t('Appointments', 'Citas'),
      t(
        'For a salon, a studio or any business that books, moves and cancels appointments.',
        'Para una peluquería, un estudio o cualquier negocio que da, cambia y anula citas.',
      ),
    ],
    clinica: [
      'heart',
      t('Clinic', 'Clínica'),
      t(
        'Patients, doctors and treatments, with a receptionist that books and cancels.',
        'Pacientes, profesionales y tratamientos, con una recepción que reserva y anula.',
      ),
    ],
    taller: [
      'car',
      t('Workshop', 'Taller'),
      t(
        'Vehicles, repairs and parts, with an assistant that takes requests and reports on them.',
        'Vehículos, reparaciones y repuestos, con un asistente que toma solicitudes e informa de ellas.',
      ),
    ],
    tienda: [
      'bag',
      t('Shop', 'Tienda'),
      t(
        'Products, customers and orders, with an assistant that finds products and takes orders.',
        'Productos, clientes y pedidos, con un asistente que busca productos y toma pedidos.',
      ),
    ],
    soporte: [
      'chat',
      t('Support', 'Soporte'),
      t(
        'Answers from your documents, and passes hard cases to a person.',
        'Responde con tus documentos y pasa los casos difíciles a una persona.',
      ),
    ],
    ventas: [
      'person',
      t('Sales', 'Ventas'),
      t(
        'Answers about your catalogue, and passes each lead to a person.',
        'Informa de tu catálogo y pasa cada interesado a una persona.',
      ),
    ],
  };
}
