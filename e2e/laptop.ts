import { once } from 'node:events';
import net from 'node:net';

/** The network between a laptop and a server on this machine. It carries nothing while the laptop sleeps. */
export async function laptopNetwork(serverPort: number) {
  const sockets = new Set<net.Socket>();
  let asleep = false;
  const relay = net.createServer((near) => {
    if (asleep) return void near.destroy();
    const far = net.connect(serverPort, '127.0.0.1');
    near.pipe(far).pipe(near);
    for (const socket of [near, far]) sockets.add(socket.on('error', () => [near.destroy(), far.destroy()]));
  });
  await once(relay.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    port: (relay.address() as net.AddressInfo).port,
    sleep() {
      asleep = true;
      for (const socket of sockets) socket.destroy();
    },
    wake: () => void (asleep = false),
  };
}
