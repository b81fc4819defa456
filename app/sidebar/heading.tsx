export function SidebarHeading({ children }: { children: string }) {
  return <h2 className="px-2 pt-2 text-xs/5 text-dim uppercase">{children}</h2>;
}
