import { buildServer } from '../../scripts/build-server.js';

export const setup = () => buildServer();
