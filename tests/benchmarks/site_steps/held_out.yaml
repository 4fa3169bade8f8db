# Held-out steps on three apps that we did not write. They are model-written and model-labelled, from
# the apps' pages, and were committed before any was tried. They are for scoring only: never tune to them.
#
# `click`, `type`, `choose` or `tick` is a Playwright selector for the right control (any match is
# right). A step with none of these asks for something that the page does not have.
# `then` is text that the page shows after the step, which proves that the label is right.
Django admin, a library:
  start: /admin/
  steps:
    - {say: Type "admin" as the user name, type: "#id_username"}
    - {say: Enter the password "Walnut-Canal-58", type: "#id_password"}
    - {say: Sign in to the admin site, click: "[type=submit]", then: Site administration}
    - {say: Catalogue a new book, click: "a[href$='/book/add/']", then: Publication date}
    - {say: Call the book "Northern Rivers", type: "#id_title"}
    - {say: Say that it was written by "Mirela Costa", choose: "#id_author"}
    - {say: Choose "History" as the genre, choose: "#id_genre"}
    - {say: Enter "2019-09-12" as the day it was published, type: "#id_published"}
    - {say: Enter the ISBN "9780000000002"}
    - {say: Mark it as for reference only, tick: "#id_reference_only"}
    - {say: Add a copy of the book, click: ".add-row a"}
    - {say: Give the copy the barcode "B-1042", type: "#id_copy_set-0-barcode"}
    - {say: Set its condition to "Worn", choose: "#id_copy_set-0-condition"}
    - {say: Save the book and return to the list, click: "[name=_save]", then: was added successfully}
    - {say: Sort the books by title, click: "th.column-title .text a"}
    - {say: Tick the row for Salt Roads, tick: "tr:has-text('Salt Roads') .action-select"}
    - {say: Pick the action "Withdraw selected books", choose: "[name=action]"}
    - {say: Run the action, click: "button[name=index]", then: "Books withdrawn: 1"}
    - {say: List only the crime books, click: "#changelist-filter a[href*='genre__exact=crime']", then: Clear all filters}
    - {say: Remove the filters, click: "#changelist-filter-extra-actions a:has-text('Clear all filters')", then: Winter Orchard}
    - {say: Look for "orchard" among the books, type: "#searchbar"}
    - {say: Click "Search", click: "#changelist-search [type=submit]", then: 1 result}
    - {say: Open Winter Orchard, click: "#result_list a:text-is('Winter Orchard')", then: Change book}
    - {say: Delete this book, click: a.deletelink, then: Are you sure}
    - {say: Back out without deleting it, click: a.cancel-link, then: Change book}
    - {say: Go to the loans, click: "a[href$='/library/loan/']", then: Select loan to change}
    - {say: Show the loans that were due in 2025, click: ".toplinks a[href*='due__year=2025']", then: All dates}
    - {say: Open the loan to Farah Malik, click: "#result_list a:text-is('Farah Malik')", then: Change loan}
    - {say: Record that the book came back on "2025-02-10", type: "#id_returned"}
    - {say: Charge a late fee of "1.40", type: "#id_fine"}
    - {say: Print a receipt for the borrower}
    - {say: Add the note "Paid in cash.", type: "#id_notes"}
    - {say: Save the loan but stay on this form, click: "[name=_continue]", then: You may edit it again}
    - {say: Sign out, click: "#logout-form button", then: Logged out}
Gerapy:
  start: /
  steps:
    - {say: Put "admin" in the username field, type: "input[type=text]"}
    - {say: Fill in the password with "Walnut-Canal-58", type: "input[type=password]"}
    - {say: Log in, click: "button:has-text('login')", then: Clients}
    - {say: Go to the clients, click: "[role=menuitem]:has-text('Clients')", then: cellar}
    - {say: Edit the attic client, click: "tr:has-text('attic') button:has-text('edit'), tr:has-text('attic') a:has-text('edit')", then: return}
    - {say: Rename it to "loft", type: "[placeholder='Please Enter Name']"}
    - {say: Turn on authentication, tick: "[role=switch], [role=switch] input", then: Username}
    - {say: Enter "crawler" as the username, type: "[placeholder='Please Enter Username']"}
    - {say: Give it the password "Meadow-Signal-31", type: "[placeholder='Please Enter Password']"}
    - {say: Save the changes to the client, click: "button:has-text('update')", then: Save Successfully}
    - {say: Open the list of projects, click: "[role=menuitem]:has-text('Projects')", then: Built At}
    - {say: Search the projects for "recipes"}
    - {say: Start a new project, click: "button:has-text('create')", then: This will create a configurable project}
    - {say: Name the project "recipes", type: "#pane-create input"}
    - {say: Create the project, click: ".el-dialog button:has-text('create')", then: Generate Code}
    - {say: Add a spider, click: "button:has-text('add spider')"}
    - {say: Show the scheduled tasks, click: "[role=menuitem]:has-text('Tasks')", then: No Data}
    - {say: Create a task, click: "button:has-text('create'), a:has-text('create')", then: Trigger}
    - {say: Call the task "Weekly crawl", type: "[placeholder='Please Enter Name']"}
    - {say: Type "recipes" as its project, type: "[placeholder='Please Enter Project']"}
    - {say: Have it run the "soups" spider, type: "[placeholder='Please Enter Spider']"}
    - {say: Pick the "Interval" option in the trigger drop-down, choose: ".el-form-item:has(> label:text-is('Trigger')) .el-select, .el-form-item:has(> label:text-is('Trigger')) input", then: Weeks}
    - {say: Repeat it every "7" days, type: "[placeholder=Days]"}
    - {say: Ask for an email when the task fails}
    - {say: Select "cellar" from the list of clients to run it on, choose: ".el-form-item:has(> label:text-is('Clients')) .el-select, .el-form-item:has(> label:text-is('Clients')) input", then: cellar}
    - {say: Save the new task, click: "button:has-text('create')", then: Weekly crawl}
    - {say: Remove the Weekly crawl task, click: "tr:has-text('Weekly crawl') button:has-text('delete')", then: Are You Sure}
    - {say: Confirm the deletion, click: ".el-message-box button:has-text('yes')", then: No Data}
    - {say: Switch the site to Chinese, click: "text=中文", then: 任务管理}
An Otter Wiki:
  start: /-/login
  steps:
    - {say: Sign up for an account, click: "a[href$='/-/register']", then: Confirm password}
    - {say: Enter the email address "nora@example.com", type: "#email"}
    - {say: Use "Walnut-Canal-58" as the password, type: "#password1"}
    - {say: Type the password "Walnut-Canal-58" a second time, type: "#password2"}
    - {say: Give my name as "Nora Lind", type: "#name"}
    - {say: Accept the terms of use}
    - {say: Submit the registration, click: "[type=submit]", then: Remember me}
    - {say: Type "nora@example.com" as the email, type: "#email"}
    - {say: Type "Walnut-Canal-58" in the password field, type: "#password"}
    - {say: Keep me signed in, tick: "label[for=remember-my-information], #remember-my-information"}
    - {say: Log in, click: "[type=submit]", then: Welcome to your wiki}
    - {say: Start a new page, click: "a[href$='/-/create']", then: Page name}
    - {say: Give it the title "Packing list", type: "#pagename"}
    - {say: Click "Create and open in editor", click: "[type=submit]", then: Markdown Syntax}
    - {say: Write "Bring a warm coat." in the editor, type: "[role=textbox]"}
    - {say: See how the page will look, click: "#preview_btn, #split_btn"}
    - {say: Save the page, click: "#save-page-btn"}
    - {say: Describe the change as "First draft", type: "#commit-message"}
    - {say: Confirm the save, click: "#modal-commit [type=submit]", then: Packing list saved}
    - {say: Add this page to my favourites}
    - {say: Open the menu at the top right, click: "#navbar-dropdown-toggle-btn-1", then: Blame}
    - {say: Rename the page, click: "a[href$='/rename']", then: New name}
    - {say: Change its name to "Winter kit", type: "#new_pagename"}
    - {say: Have the links to this page updated too, tick: "#update_backlinks, label[for=update_backlinks]"}
    - {say: Apply the new name, click: "[type=submit][value=Rename]", then: Bring a warm coat.}
    - {say: Go to the home page, click: "a[href='/'], a[href='/Home']", then: Welcome to your wiki}
    - {say: Follow the link to the wiki's configuration, click: "a[href$='#application_preferences']", then: Site Name}
    - {say: Call the site "Hiking club", type: "[name=site_name]"}
    - {say: Choose "Disallow" for search engine crawlers, choose: "#robots_txt"}
    - {say: Save the preferences, click: "[name=update_preferences]", then: Hiking club}
    - {say: Go to the permission settings, click: "a[href$='/permissions_and_registration']", then: Write Access}
    - {say: Let only "Approved" users edit pages, choose: "#WRITE_permission"}
    - {say: Stop new people from signing up, tick: "#disable_registration, label[for=disable_registration]"}
    - {say: Save these settings, click: "[name=update_preferences]", then: updated}
