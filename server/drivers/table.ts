import type { Logger } from 'pino';
import { App, type Config } from '../app/app.ts';
import { drivers } from '../devices/driver.ts';
import { levelZero, sysman } from './level-zero/driver.ts';
import { nvml } from './nvml/driver.ts';
import { openCl } from './opencl/driver.ts';

/** Devices are listed in this order, and the first driver that lists a card names it. */
const DRIVERS = [levelZero, sysman, nvml, openCl];

export const createApp = (config: Config, log: Logger): App => new App(config, log).provide(drivers, DRIVERS);
