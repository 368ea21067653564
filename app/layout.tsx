import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import type { Metadata, Viewport } from 'next';
import type { ReactNode } from 'react';
import { THEME_SCRIPT } from '@/_ui/theme-script.ts';
import './globals.css';

export const metadata: Metadata = { title: 'Berth', appleWebApp: { title: 'Berth' } };

/** An on-screen keyboard shrinks the workbench, so that it never covers a prompt. */
export const viewport: Viewport = { interactiveWidget: 'resizes-content', themeColor: '#121317' };

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script>{THEME_SCRIPT}</script>
      </head>
      <body>{children}</body>
    </html>
  );
}
