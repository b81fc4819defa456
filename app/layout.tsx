import type { ReactNode } from 'react';
import './globals.css';

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <head>
        <title>Rookery</title>
      </head>
      <body>{children}</body>
    </html>
  );
}
