import { DOCTOR } from './business.js';
import { OFFER, spoken } from './evidence.js';
import { Patient, Stopped } from './patient.js';
import type { PlannedPatient } from './plan.js';
import { Staff } from './staff.js';

interface Cast {
  staff: Staff;
  /** A second patient of the same clinic. */
  another(): Patient;
  /** Says that this patient is ready for the broadcast, and resolves when it has been started. */
  broadcast(): Promise<void>;
}

const askToBook = (patient: Patient) =>
  patient.ask(`I want an appointment on ${spoken(patient.slots[0])} with ${DOCTOR}`, /^Shall I book/);
const askToCancel = (patient: Patient) => patient.ask('Cancel my appointment', /^Shall I cancel/);
const greet = (patient: Patient) => patient.ask('Hello', /I can book an appointment/);

/** Books, and gives the reminder. */
async function book(patient: Patient, staff: Staff) {
  await patient.agree(await askToBook(patient), 'created', /is confirmed/);
  await staff.remind();
  return patient.hear(/^Reminder/);
}

async function cancel(patient: Patient) {
  await patient.agree(await askToCancel(patient), 'cancelled', /has been cancelled/);
}

async function askForPerson(patient: Patient, staff: Staff) {
  await patient.ask('I want to talk to a person');
  patient.account.waits = true;
  const file = `A note from ${patient.account.name}`;
  patient.account.files.push(file);
  await patient.write({ file });
  return staff.find(patient);
}

async function subscribe(patient: Patient, staff: Staff) {
  await greet(patient);
  await staff.subscribe((await staff.find(patient)).contact);
  patient.account.subscribed = true;
}

const STORIES: Record<PlannedPatient['story'], (patient: Patient, cast: Cast) => Promise<unknown>> = {
  async confirms(patient, { staff }) {
    const reminder = await book(patient, staff);
    await patient.write(patient.isLatest(reminder) ? { text: 'yes' } : { press: 'Confirm', on: reminder });
    await patient.hear(/Thank you for confirming/);
  },

  async moves(patient, { staff }) {
    await book(patient, staff);
    const question = await patient.ask(`Can you move it to ${spoken(patient.slots[1])}?`, /Shall I move/);
    await patient.agree(question, 'moved', /has been moved/, 'Confirm');
  },

  async makesRoom(patient, { staff, another }) {
    await book(patient, staff);
    const waiting = another();
    waiting.account.times = patient.account.times;
    await greet(waiting);
    await staff.addToWaitlist((await staff.find(waiting)).contact, patient.slots[0]);
    await cancel(patient);
    const offer = await waiting.hear(/waiting for is free/);
    await waiting.agree(offer, 'created', /is confirmed/, 'Book it');
  },

  async doubts(patient) {
    await askToBook(patient);
    await patient.ask('yes, but only if it is free of charge');
    await patient.ask('no thanks');
  },

  // The yes is to what reception asked, and not to the question that was left open before it.
  async answersLate(patient, { staff }) {
    await book(patient, staff);
    await askToCancel(patient);
    await staff.write((await staff.find(patient)).contact, 'Do you have insurance?');
    await patient.hear(/insurance/);
    await patient.ask('yes');
  },

  async changesApp(patient, { staff }) {
    await book(patient, staff);
    const first = await staff.find(patient);
    patient.line = 1 - patient.line;
    await greet(patient);
    const second = await staff.find(patient);
    await Promise.all([staff.merge(first.contact, second.contact), greet(patient)]);
    await cancel(patient);
  },

  async isAnswered(patient, { staff }) {
    const ids = await askForPerson(patient, staff);
    patient.account.waits = undefined;
    await staff.reply(ids, 'Here they are.', `The results of ${patient.account.name}`);
    await patient.hear(/Here they are/);
  },

  async isForgotten(patient, { staff }) {
    await staff.takeOver((await askForPerson(patient, staff)).conversation);
  },

  async cannotBeReached(patient, { staff }) {
    const ids = await askForPerson(patient, staff);
    patient.block();
    await staff.reply(ids, 'Can you read this?');
  },

  async subscribes(patient, { staff, broadcast }) {
    await subscribe(patient, staff);
    await broadcast();
    await patient.hear(new RegExp(OFFER));
  },

  // On one line before the broadcast starts, and on the other while it is being sent.
  async optsOut(patient, { staff, broadcast }) {
    await subscribe(patient, staff);
    if (patient.line === 1) await broadcast();
    const { at } = await patient.ask('STOP', /no more offers/);
    patient.account.optedOutAt = at;
  },
};

/** Plays the stories of one business's patients, each from its time. */
export function playStories(stage, business, plans: PlannedPatient[], until) {
  const staff = new Staff(stage, business);
  const ready = new Map();
  const audience = plans
    .filter(({ story }) => story === 'subscribes' || story === 'optsOut')
    .map((plan) => new Promise((resolve) => ready.set(plan, resolve)));
  const started = Promise.all(audience).then(() => audience.length > 0 && staff.startBroadcast());

  const play = async (plan: PlannedPatient) => {
    await until(plan.at);
    const patient = new Patient(stage, business, plan);
    const another = () => new Patient(stage, business, { ...plan, number: plan.number + stage.patients });
    const broadcast = async () => {
      ready.get(plan)();
      await started;
    };
    try {
      await STORIES[plan.story](patient, { staff, another, broadcast });
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      patient.account.stoppedAt = error.message;
    } finally {
      ready.get(plan)?.();
    }
  };
  return Promise.all([started, ...plans.map(play)]);
}
