import type { NextConfig } from 'next';

const config: NextConfig = {
  // The workbench is one page with no server-side data, so the server sends its files without loading Next.
  output: 'export',
  // `npm run check` checks the types of every runtime.
  typescript: { ignoreBuildErrors: true, tsconfigPath: 'app/tsconfig.json' },
  allowedDevOrigins: ['127.0.0.1'],
  devIndicators: false,
  poweredByHeader: false,
};

export default config;
