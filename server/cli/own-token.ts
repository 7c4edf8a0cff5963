/** ZESCOPE_TOKEN. It leaves the environment as the command starts, so that no program that we run inherits it. */
export const ownToken = process.env.ZESCOPE_TOKEN;
delete process.env.ZESCOPE_TOKEN;
