import type { MetadataRoute } from 'next';

export const dynamic = 'force-static';

export default function manifest(): MetadataRoute.Manifest {
  return {
    id: '/',
    name: 'Berth',
    short_name: 'Berth',
    description: 'A web IDE shared by you and your AI agents.',
    start_url: '/',
    display: 'standalone',
    background_color: '#121317',
    theme_color: '#121317',
    icons: [
      { src: '/icon.svg', sizes: 'any', type: 'image/svg+xml' },
      { src: '/apple-icon.png', sizes: '512x512', type: 'image/png' },
    ],
  };
}
