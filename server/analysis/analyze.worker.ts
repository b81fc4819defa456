import { serve } from '../workers/serve.ts';
import { openDatabase } from './database.ts';
import type { Job } from './job.ts';
import { outlineOf } from './outline.ts';
import { runQuery } from './query.ts';

const parser = openDatabase([]);

serve(async (job: Job) => ('query' in job ? runQuery(job.query) : outlineOf((await parser).connection, job.outline)));
