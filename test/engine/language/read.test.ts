import { describe } from 'vitest';
import { tableOf } from './summary.js';

const SLOTS = [
  { day: '2027-03-11', time: '09:00', names: ['Dra. Ana López'] },
  { day: '2027-03-11', time: '09:30', names: ['Dra. Ana López'] },
  { day: '2027-03-11', time: '16:00', names: ['Dr. Martín Ruiz'] },
  { day: '2027-03-12', time: '10:30', names: ['Dra. Ana López'] },
];

describe('an answer', () => {
  const reads = tableOf(['answer']);

  reads(
    'is yes or no however it is put',
    `
    sii dale | si por favor, gracias | yep sounds good | 👍🏽 | ahi estare | órale va | ahora sí, dale | no hay problema, reservalo | k → yes
    no | nop | 👎 | mejor no | que va | no, mejor a la tarde | never mind | don't book it | no lo agendes → no`,
  );

  reads(
    'is no yes when anything qualifies it',
    `
    si pero más tarde | sí, cuánto sale? | si es con la doctora | ok lo consulto con mi marido | yes if it's free →
    creo que sí | ya te confirmo | me confirmas a que hora es | I'm good thanks | si? | si para mi hijo | si, a las 5 | ok cancelalo | dale, mañana te confirmo | gracias →`,
  );

  reads(
    'is no no when the word only negates',
    `
    no sé | no estoy segura | no conozco el lugar | no tenés nada? | not sure | no, está bien →`,
  );

  reads(
    'may repeat the proposal, but not change it',
    `
    si, el jueves a las 4 | dale con ruiz → yes
    si, el viernes | si a las 5 | si con lopez →`,
    { offered: SLOTS.slice(2, 3) },
  );

  reads(
    'may be the order that was asked about',
    `
    si cancelalo | yes cancel it please | si, no voy a poder ir → yes
    no lo canceles | keep it → no
    mejor cambialo | si reservalo →`,
    { confirming: 'cancel' },
  );

  tableOf(['leans', 'question'])(
    'leans to yes before a "but" or a question',
    `
    si pero más tarde → yes
    yes, where are you → yes; question true
    cuanto sale → question true`,
  );
});

describe('a pick', () => {
  const reads = tableOf(['pick']);

  reads(
    'is by place, time or name',
    `
    1 | el primero | uno | 1️⃣ | a las 9 | 9 → 0
    2 | opción 2 | the second one | 9:30 | el de las 9 y media | el primero no, el segundo → 1
    a las 4 | 16 | con ruis | el de la tarde → 2
    el último | el viernes | the friday one | el 12 | 10 y media → 3
    ninguno me sirve | none of those → none`,
    { offered: SLOTS },
  );

  reads(
    'is none when it fits several, or nothing, or is refused',
    `
    el jueves | con la dra ana | a las 11 | 1 o 2 | el 2 no | no puedo a las 9 | el 1 de abril | un segundo | tenés algo el viernes? →`,
    { offered: SLOTS },
  );

  reads(
    'among choices is by their words',
    `
    Envío a domicilio | domicilo | la b → 1
    retiro → 0
    tarjeta →`,
    { offered: [{ names: ['Retiro en tienda'] }, { names: ['Envío a domicilio'] }] },
  );
});

describe('resources and services', () => {
  const reads = tableOf(['resources', 'services', 'notResources', 'anyResource']);

  reads(
    'are found by any name, with typos',
    `
    con la dra lopez | con ana | la dotora lopes → lopez
    limpiesa con martin → ruiz; services limpieza
    necesito blanquearme los dientes | blanquamiento → services blanqueamiento
    a checkup → services consulta
    con cualquiera menos ruiz → notResources ruiz; anyResource true`,
  );

  reads(
    'are not found in other words',
    `
    el martes | con martinez | soy Ana | una consulta, aceptan tarjeta? | let me check →`,
  );

  reads(
    'that share a word are told apart by the rest',
    `
    con ana → a,b
    ana sosa → b
    cancha 2 → d
    el domingo →
    con el dr domingo → e`,
    {
      resources: [
        { id: 'a', names: ['Ana López'] },
        { id: 'b', names: ['Ana Sosa'] },
        { id: 'c', names: ['Cancha 1'] },
        { id: 'd', names: ['Cancha 2'] },
        { id: 'e', names: ['Domingo Paz'] },
      ],
    },
  );
});

describe("a person's name", () => {
  const reads = tableOf(['name', 'whose']);

  reads(
    'is taken as an answer',
    `
    juan perez | JUAN PEREZ | soy juan perez | a nombre de Juan Perez porfa | it's Juan Perez, thanks → Juan Perez
    maria de los angeles diaz → Maria de los Angeles Diaz
    Ana López → Ana López
    Mary-Jane O'Brien → Mary-Jane O'Brien
    nahuel quispe → Nahuel Quispe
    a mi nombre | para mi | myself → whose self
    para mi hijo → whose other`,
    { expects: 'name' },
  );

  reads(
    'is not any answer at all',
    `
    mejor el jueves | cuanto sale? | cancelar | no se | si | hola | jajaja | asdfgh | limpieza | con ana | why do you need it | 123 →`,
    { expects: 'name' },
  );

  reads(
    'is found inside a sentence only where one is announced',
    `
    turno para mi hijo Tomás el lunes | soy Laura, es para mi hijo Tomás → Tomás; whose other
    hola soy laura gomez queria un turno → Laura Gomez
    soy paciente de la dra lopez | I'm pregnant | soy alergica | juan perez →`,
  );
});

describe('wants', () => {
  const reads = tableOf(['wants', 'declines']);

  reads(
    'are those of a front desk',
    `
    kiero un turmo | hay lugar el jueves? | me das hora para una limpieza? | any openings friday? | quiero una limpieza → book
    no puedo ir, se puede pasar al jueves? | reagendar | push my 3pm to 4 | move my cleaning | cambiar el blanqueamiento de dia | tengo turno el martes pero me surgio algo, puede ser el jueves? | no puedo ir el jueves, tienen el viernes? → move
    kiero canselar | no voy a poder ir mañana | can't make it tomorrow → cancel
    cuando es mi turno | me confirmas a que hora es mi cita | do I have anything booked → list
    ahi estare | confirmo el turno de mañana → confirm
    llego 10 min tarde | running 5 mins late → late
    avisame si se libera algo | si alguien cancela me avisan? → waitlist
    dejalo | never mind → back_out
    me pasas con la secretaria? | can I talk to a human → person
    me duele mucho la muela, es urgente | no para de sangrar | my tooth is killing me → emergency
    hola, gracias → thanks,greeting`,
  );

  reads(
    'may be denied',
    `
    no quiero turno, solo saber el precio | I don't need an appointment → declines book
    no quiero cancelar, quiero cambiarlo → move; declines cancel
    no es urgente → declines emergency`,
  );

  reads(
    'are not doubts, or questions about the rules',
    `
    no sé si voy a poder llegar | I might have to cancel | iba a cancelar | me cancelaron el turno? | si cancelo me cobran? | what's your cancellation policy →
    cuanto sale el turno | how much is my appointment | atienden urgencias? | me pasas el horario? | are you open late | puedo cancelar con tarjeta? →`,
  );
});

describe('details', () => {
  tableOf(['number', 'email', 'phone'])(
    'are a number, an email and a phone',
    `
    dos | un par | somos 2 | 2 remeras → 2
    una → 1
    1.500 | 1,500 → 1500
    2,5 → 2.5
    2 o 3 | ciento veinte →
    es Ana.P@example.com. → email ana.p@example.com
    llamame al +54 9 11 4567-8901 → phone +5491145678901`,
    { expects: 'number' },
  );
});
