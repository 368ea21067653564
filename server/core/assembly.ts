import type { Core } from './core.ts';
import type { Topic } from './state/topic.ts';
import type { ToolSet } from './tools/tool.ts';

interface Feature {
  /** What later features may use. */
  service?: unknown;
  tools: ToolSet;
  topics: Record<string, Topic>;
}

type Flat<Parts> = { [Key in keyof Parts]: Parts[Key] };
type Factory<Services, Made> = (core: Core, services: Services) => Made | Promise<Made>;

function addAll(target: object, added: object): void {
  const twice = Object.keys(added).find((name) => name in target);
  if (twice) throw new Error(`Two features define ${twice}.`);
  Object.assign(target, added);
}

/** A list of features, typed so that each can ask only for the services of those before it. */
export class Assembly<Services = object, Tools = object, Topics = object> {
  constructor(private readonly factories: [string, Factory<never, Feature>][] = []) {}

  add<const Name extends string, Made extends Feature>(
    name: Name,
    create: Factory<Services, Made>,
  ): Assembly<Services & Record<Name, Made['service']>, Tools & Made['tools'], Topics & Made['topics']> {
    return new Assembly([...this.factories, [name, create]]);
  }

  async build(core: Core): Promise<{ services: Services; tools: Flat<Tools>; topics: Flat<Topics> }> {
    const built = { services: {}, tools: {}, topics: {} };
    for (const [name, create] of this.factories) {
      const { service, tools, topics } = await create(core, built.services as never);
      addAll(built.services, { [name]: service });
      addAll(built.tools, tools);
      addAll(built.topics, topics);
    }
    return built as never;
  }
}
