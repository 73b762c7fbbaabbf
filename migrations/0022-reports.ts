import { Migration } from '@mikro-orm/migrations';

export class Reports extends Migration {
  override up(): void {
    // Rows of `model_calls` are only added, so turns never wait for each other there. They say nothing of any person.
    this.addSql(`
      create table model_calls (
        id uuid primary key default gen_random_uuid(),
        tenant_id uuid not null,
        agent_id uuid,
        purpose text not null,
        provider text not null,
        model text not null,
        input_tokens bigint not null,
        output_tokens bigint not null,
        created_at timestamptz(3) not null default now()
      );

      insert into model_calls (tenant_id, agent_id, purpose, provider, model, input_tokens, output_tokens, created_at)
      select tenant_id, agent_id, case when audience = 'trial' then 'test' else 'chat' end, '', coalesce(step ->> 'model', ''),
        input, output, created_at
      from runs, jsonb_array_elements(steps) step,
        lateral (select (step #>> '{tokens,input}')::numeric as input, (step #>> '{tokens,output}')::numeric as output) used
      where input_tokens + output_tokens > 0 and step ->> 'type' = 'model' and input + output > 0;
      create index on model_calls (tenant_id, created_at);

      create table price_lists (
        tenant_id uuid primary key references tenant_registry.tenants,
        currency text not null,
        prices jsonb not null
      );

      create index on booking_changes (tenant_id, created_at);
    `);
  }
}
