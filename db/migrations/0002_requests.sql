CREATE TABLE `requests` (
	`id` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`response` text
);
--> statement-breakpoint
CREATE INDEX `requests_by_time` ON `requests` (`at`);