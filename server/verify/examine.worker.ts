import { serve } from '../workers/serve.ts';
import { examine } from './examine.ts';

serve(examine);
