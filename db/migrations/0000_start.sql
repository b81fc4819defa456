CREATE TABLE `events` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`thread` text NOT NULL,
	`agent` text NOT NULL,
	`seq` integer NOT NULL,
	`type` text NOT NULL,
	`json` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `events_by_transcript` ON `events` (`thread`,`agent`,`seq`);--> statement-breakpoint
CREATE TABLE `folders` (
	`path` text PRIMARY KEY NOT NULL,
	`opened_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `leases` (
	`thread` text NOT NULL,
	`lane` text NOT NULL,
	`holder` text NOT NULL,
	`label` text NOT NULL,
	PRIMARY KEY(`thread`, `lane`)
);
--> statement-breakpoint
CREATE TABLE `savings` (
	`at` integer NOT NULL,
	`thread` text NOT NULL,
	`tokens` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `spend` (
	`at` integer NOT NULL,
	`folder` text NOT NULL,
	`model` text NOT NULL,
	`tag` text NOT NULL,
	`input_tokens` integer NOT NULL,
	`output_tokens` integer NOT NULL,
	`cache_read_tokens` integer NOT NULL,
	`cache_write_tokens` integer NOT NULL,
	`cost_usd` real,
	`thread` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `threads` (
	`id` text PRIMARY KEY NOT NULL,
	`folder` text NOT NULL,
	`updated_at` integer NOT NULL,
	`archived` integer NOT NULL,
	`active` integer NOT NULL,
	`state` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `threads_by_folder` ON `threads` (`folder`,`archived`,`updated_at`);--> statement-breakpoint
CREATE INDEX `threads_active` ON `threads` (`active`) WHERE active = 1;