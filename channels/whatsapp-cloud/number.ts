import { z } from 'zod';
import { type Account, ChannelError } from '../../src/sdk/channel.js';
import { type Problem, problem } from '../../src/sdk/problem.js';
import { CHECK_ACCOUNT, CHECK_CREDENTIALS, channelError, kindOf, REGISTRATION_FAILED } from './failure.js';
import type { GraphApi } from './graph-api.js';
import type { Settings } from './settings.js';

const NOT_REGISTERED = problem(
  'number_not_registered',
  'The number is not registered for the Cloud API, so it receives nothing. Connect it again with pin: its two-step PIN, or six new digits if it has none.',
);
const NOT_SUBSCRIBED = problem(
  'app_not_subscribed',
  'The Meta app is not subscribed to the business account, so the number receives nothing. Connect the number again, which subscribes it.',
);

const UNREGISTERED_STATUSES = ['PENDING', 'UNVERIFIED', 'DISCONNECTED', 'MIGRATED', 'DELETED'];

const withId = z.object({ id: z.string() });
const doneSchema = z.object({ success: z.literal(true) });
const nameSchema = z.object({ display_phone_number: z.string() });
const statusSchema = z.object({ status: z.string().optional(), platform_type: z.string().optional() });
const numbersSchema = z.object({
  data: z.array(withId),
  paging: z.object({ next: z.string().optional() }).optional(),
});
const appsSchema = z.object({ data: z.array(z.object({ whatsapp_business_api_data: withId.optional() })) });
const callbacksSchema = z.object({ webhook_configuration: z.record(z.string(), z.string()).optional() });

/**
 * A number's set-up at Meta. It receives nothing until it is registered and the app is subscribed to its
 * business account, and Meta reports neither unless asked. Every method throws a `ChannelError`.
 */
export class BusinessNumber {
  constructor(
    private readonly api: GraphApi,
    private readonly settings: Settings,
  ) {}

  async identify(): Promise<Account> {
    const id = this.settings.phoneNumberId;
    const number = await this.call(`${id}?fields=display_phone_number`, nameSchema, CHECK_CREDENTIALS);
    return { id, name: number.display_phone_number };
  }

  /** Subscribing to an account that the number is not in would succeed, and deliver nothing. */
  async checkAccount(): Promise<void> {
    const { businessAccountId, phoneNumberId } = this.settings;
    if (!businessAccountId) return;
    await this.subscribedApps();
    const numbers = await this.lookUp(
      `${businessAccountId}/phone_numbers?fields=id&limit=100`,
      numbersSchema,
    );
    if (numbers && !numbers.paging?.next && !numbers.data.some(({ id }) => id === phoneNumberId)) {
      throw new ChannelError(
        'refused',
        problem(
          'number_in_other_account',
          `The number is in another business account. ${CHECK_ACCOUNT.message}`,
        ),
      );
    }
  }

  /** Meta locks a number after ten tries in 72 hours, so this must never run in a retry loop. */
  async register(): Promise<void> {
    const { phoneNumberId, pin } = this.settings;
    if (!pin || (await this.isRegistered())) return;
    const body = { messaging_product: 'whatsapp', pin };
    await this.call(`${phoneNumberId}/register`, doneSchema, REGISTRATION_FAILED, body);
  }

  async checkRegistered(): Promise<void> {
    if ((await this.isRegistered()) === false) throw new ChannelError('refused', NOT_REGISTERED);
  }

  /** Subscribing again would remove a callback URL that the admin has set for the account. */
  async subscribe(): Promise<void> {
    const { businessAccountId } = this.settings;
    if (!businessAccountId || (await this.isSubscribed())) return;
    await this.call(`${businessAccountId}/subscribed_apps`, doneSchema, CHECK_ACCOUNT, {});
  }

  async checkSubscribed(): Promise<void> {
    if ((await this.isSubscribed()) === false) throw new ChannelError('refused', NOT_SUBSCRIBED);
  }

  /** Gives a caveat when Meta names no callback URL. */
  async checkCallback(webhookUrl: string): Promise<Problem | undefined> {
    const path = `${this.settings.phoneNumberId}?fields=webhook_configuration`;
    const urls = (await this.lookUp(path, callbacksSchema))?.webhook_configuration;
    const used = urls?.phone_number ?? urls?.whatsapp_business_account ?? urls?.application;
    if (used === webhookUrl) return undefined;

    if (!used) {
      return problem(
        'meta_no_callback',
        'Meta names no callback URL for this number. Enter {url} as the callback URL in the Meta app, and subscribe to the messages field.',
        { url: webhookUrl },
      );
    }
    // Only the host is shown, since programs put secrets in a webhook's path.
    throw new ChannelError(
      'refused',
      problem(
        'meta_other_callback',
        'Meta delivers to another webhook, at {host}. Enter {url} as the callback URL in the Meta app, and subscribe to the messages field.',
        { host: URL.parse(used)?.host ?? '?', url: webhookUrl },
      ),
    );
  }

  /** Undefined when Meta does not say. */
  private async isRegistered(): Promise<boolean | undefined> {
    const path = `${this.settings.phoneNumberId}?fields=status,platform_type`;
    const { status, platform_type } = (await this.lookUp(path, statusSchema)) ?? {};
    if (!status && !platform_type) return undefined;
    return (platform_type ?? 'CLOUD_API') === 'CLOUD_API' && !UNREGISTERED_STATUSES.includes(status ?? '');
  }

  /** Undefined when Meta does not say. The list holds other apps too, so the token's own is looked up. */
  private async isSubscribed(): Promise<boolean | undefined> {
    if (!this.settings.businessAccountId) return undefined;
    const apps = await this.subscribedApps();
    if (apps.length === 0) return false;
    const own = await this.lookUp('app?fields=id', withId);
    return own && apps.includes(own.id);
  }

  private async subscribedApps(): Promise<(string | undefined)[]> {
    const path = `${this.settings.businessAccountId}/subscribed_apps`;
    const { data } = await this.call(path, appsSchema, CHECK_ACCOUNT);
    return data.map((app) => app.whatsapp_business_api_data?.id);
  }

  private async call<Value>(
    path: string,
    expected: z.ZodType<Value>,
    advice: Problem,
    body?: object,
  ): Promise<Value> {
    const answer = await this.api.call(path, expected, { body });
    if (answer.failure) throw channelError(answer.failure, advice);
    return answer.value;
  }

  /** Undefined when Meta refuses to tell, since a token that may only send messages still makes a working channel. */
  private async lookUp<Value>(path: string, expected: z.ZodType<Value>): Promise<Value | undefined> {
    const answer = await this.api.call(path, z.looseObject({}));
    if (!answer.failure) return expected.safeParse(answer.value).data;
    if (kindOf(answer.failure) === 'passing') throw channelError(answer.failure);
    return undefined;
  }
}
