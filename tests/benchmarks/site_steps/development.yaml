# Steps on apps that we did not write, model-written and model-labelled from the apps' pages.
# The agent was improved on these, so they flatter it. held_out.yaml has the steps for scoring.
#
# `click`, `type`, `choose` or `tick` is a Playwright selector for the right control (any match is
# right). A step with none of these asks for something that the page does not have.
# `then` is text that the page shows after the step, which proves that the label is right.
Django admin:
  start: /admin/
  steps:
    - {say: Type "admin" as the user name, type: "#id_username"}
    - {say: Enter "Walnut-Canal-58" as the password, type: "#id_password"}
    - {say: Reset my forgotten password}
    - {say: Sign in, click: "[type=submit]", then: Site administration}
    - {say: Add a new user, click: "a[href$='/user/add/']"}
    - {say: Give them the username "maria", type: "#id_username"}
    - {say: Set the password to "Pebble-Orchard-31", type: "#id_password1"}
    - {say: Confirm the password with "Pebble-Orchard-31", type: "#id_password2"}
    - {say: Save the user, click: "[name=_save], [name=_continue]", then: added successfully}
    - {say: Type "Lopez" as the surname, type: "#id_last_name"}
    - {say: Enter the email "maria@example.com", type: "#id_email"}
    - {say: Make her a member of staff, tick: "#id_is_staff"}
    - {say: Save the changes, click: "[name=_save]", then: changed successfully}
    - {say: Type "maria" in the search box, type: "#searchbar"}
    - {say: Run the search, click: "#changelist-search [type=submit]", then: 1 result}
    - {say: Select maria's row, tick: ".action-select, #action-toggle"}
    - {say: Choose "Delete selected users" as the action, choose: "select[name=action]"}
    - {say: Apply the action, click: "button[name=index]", then: Are you sure}
    - {say: Confirm the deletion, click: "#content [type=submit]", then: Successfully deleted}
    - {say: Sign out, click: "#logout-form button", then: Logged out}
Optuna Dashboard:  # Built on Material UI.
  start: /dashboard
  steps:
    - {say: Start a new study, click: "main button:text-is('Create')", then: New Study}
    - {say: Call it "tuning", type: "[role=dialog] input[type=text]"}
    - {say: Choose "Maximize" as the objective, choose: "[role=dialog] [role=combobox]"}
    - {say: Create the study, click: "[role=dialog] button:text-is('Create')", then: 2. tuning}
    - {say: Choose "Sort ascending" as the order, choose: "main [role=combobox]"}
    - {say: Search for "tuning", type: "#search-study"}
    - {say: Rename the tuning study, click: ".MuiCard-root:has-text('tuning') [aria-label='rename study']"}
    - {say: Type "tuning-2" as the new name, type: "[role=dialog] input[type=text]"}
    - {say: Confirm the new name, click: "[role=dialog] button:text-is('Rename')", then: tuning-2}
    - {say: Delete the tuning-2 study, click: ".MuiCard-root:has-text('tuning-2') [aria-label='delete study']"}
    - {say: Answer no to keep it, click: "[role=dialog] button:text-is('No')"}
    - {say: Log out}
    - {say: Switch to the dark theme, click: "[role=button]:has-text('Dark Mode')"}
    - {say: Open the tuning-2 study, click: "a:has-text('tuning-2')"}
    - {say: Show the list of trials, click: "a[href$='/trials']"}
sqlite-web:
  start: /
  steps:
    - {say: Open the books table, click: "a[href='/books/']"}
    - {say: Add a column, click: "a[href$='/add-column/']"}
    - {say: Name it "pages", type: "#id_name"}
    - {say: Choose "INTEGER" as its type, choose: "#id_type"}
    - {say: Submit the new column, click: "button:has-text('Add column')", then: added successfully}
    - {say: Go to the form for inserting a row, click: "a[href$='/insert/']"}
    - {say: Type "Persuasion" as the title, type: "#id_title"}
    - {say: Enter "Jane Austen" as the author, type: "#id_author"}
    - {say: Save the row, click: "button:has-text('Insert')", then: Persuasion}
    - {say: Sort the rows by author, click: "th a:has-text('author')"}
    - {say: Print the table}
    - {say: Open the query page, click: "a[href$='/query/']"}
    - {say: Type "SELECT 6 * 71 AS answer" as the SQL, type: "textarea[name=sql]"}
    - {say: Run the query, click: "button:has-text('Execute')", then: "426"}
I Hate Money:
  start: /create
  steps:
    - {say: Type "lisbon" as the project identifier, type: "#id"}
    - {say: Call the project "Lisbon", type: "#name"}
    - {say: Enter "Maple-Harbour-12" as the private code, type: "#password"}
    - {say: Give "ana@example.com" as the contact address, type: "#contact_email"}
    - {say: Create the project, click: "button[type=submit]", then: No bills}
    - {say: Type "Ana" as the participant's name, type: "#name"}
    - {say: Add her, click: "form[action$='/members/add'] button", then: Ana has been added}
    - {say: Enter "Bruno" as the next person, type: "#name"}
    - {say: Click "Add" beside his name, click: "form[action$='/members/add'] button", then: Bruno has been added}
    - {say: Record a new expense, click: "[data-target='#bill-form']", then: "Who paid?"}
    - {say: Set the date to "2026-03-14", type: "#date"}
    - {say: Describe it as "Tram tickets", type: "#what"}
    - {say: Choose "Bruno" as the payer, choose: "#payer"}
    - {say: Enter "24" as the amount, type: "#amount"}
    - {say: Attach a photo of the receipt}
    - {say: Leave Bruno out of the people who share it, tick: "input[name=payed_for][value='2']"}
    - {say: Save the bill, click: "#submit, #submit2", then: The bill has been added}
    - {say: Edit the Tram tickets bill, click: "tr:has-text('Tram tickets') a.edit", then: Edit this bill}
    - {say: Change how much it cost to "30", type: "#amount"}
    - {say: Submit the change, click: "#submit, #submit2", then: The bill has been modified}
    - {say: See who should pay whom, click: "a[href$='/settle_bills']", then: "Who pays?"}
    - {say: Print the list of debts}
    - {say: Open the statistics, click: "a[href$='/statistics']", then: Expenses by Month}
    - {say: Open the Lisbon project menu, click: "#navbarProjectsLinks"}
    - {say: Go to the project's settings, click: "a[href='/lisbon/edit']", then: Edit project}
    - {say: Turn off the project history, tick: "#project_history"}
    - {say: Open the language menu, click: "#langMenuButton"}
    - {say: Switch to French, click: "a[href$='/lang/fr']", then: Factures}
Wagtail admin:
  start: /admin/
  steps:
    - {say: Type "admin" as the username, type: "#id_username"}
    - {say: Enter the password "Walnut-Canal-58", type: "#id_password"}
    - {say: Stay signed in on this computer, tick: "[name=remember]"}
    - {say: Log in, click: "button[type=submit]", then: Documents}
    - {say: Open the Pages menu in the sidebar, click: "button.sidebar-menu-item__link:has-text('Pages')"}
    - {say: Go to the Home page's listing, click: "a[href='/admin/pages/3/']"}
    - {say: Add a child page, click: "a[href$='/3/add_subpage/']", then: "New: Home page"}
    - {say: Give it the title "Spring issue", type: "#id_title"}
    - {say: Switch to the Promote tab, click: "#tab-label-promote", then: For search engines}
    - {say: Enter "News for spring" as the description for search engines, type: "#id_search_description"}
    - {say: Have the page appear in menus, tick: "#id_show_in_menus"}
    - {say: Share the page on Facebook}
    - {say: Show the other actions beside Save draft, click: "footer .w-dropdown__toggle"}
    - {say: Make the page live, click: "[name=action-publish]", then: published}
    - {say: Open the options for Spring issue, click: "tr:has-text('Spring issue') .w-dropdown__toggle"}
    - {say: Duplicate it, click: "tr a[href*='/copy/']", then: New slug}
    - {say: Type "spring-copy" as the new slug, type: "#id_new_slug"}
    - {say: Tick the box that publishes the copy, tick: "#id_publish_copies"}
    - {say: Copy this page, click: "main [type=submit]", then: "'Spring issue' copied"}
    - {say: Open the status panel, click: "[data-side-panel-toggle=status]"}
    - {say: Change who can see the page, click: "button:has-text('Change privacy')"}
    - {say: Restrict it to logged-in users, tick: "input[name=restriction_type][value=login]"}
    - {say: Save the privacy setting, click: "[role=dialog] [type=submit], #set-privacy [type=submit]"}
    - {say: Open Settings, click: "button.sidebar-menu-item__link:has-text('Settings')"}
    - {say: Manage the user accounts, click: "a[href='/admin/users/']", then: Add a user}
    - {say: Search the users for "nobody", type: "main #id_q", then: no users match}
Locust:  # Built on Material UI.
  start: /
  steps:
    - {say: Untick the Visitor user class, tick: "tr:has-text('Visitor') .MuiCheckbox-root"}
    - {say: Open the settings of the Shopper class, click: "tr:has-text('Shopper') button"}
    - {say: Set its weight to "3", type: "input[name=weight]"}
    - {say: Save the class, click: "button:text-is('Save')"}
    - {say: Enter "4" as the number of users, type: "input[name=userCount]"}
    - {say: Start "2" users each second, type: "input[name=spawnRate]"}
    - {say: Expand the advanced options, click: "button:has-text('Advanced options')"}
    - {say: Limit the test to "10m", type: "input[name=runTime]"}
    - {say: Show the custom parameters, click: "button:has-text('Custom parameters')"}
    - {say: Choose "Asia" as the region, choose: "select[name=region]"}
    - {say: Turn on cache warming, tick: "label:has-text('Warm Cache')"}
    - {say: Schedule the test for tomorrow}
    - {say: Launch the load test, click: "button[type=submit]", then: /catalogue}
    - {say: Sort the table by the number of failures, click: "th:has-text('# Fails')"}
    - {say: Look at the graphs, click: "[role=tab]:has-text('Charts')"}
    - {say: Edit the running test, click: "button:text-is('Edit')", then: Edit running load test}
    - {say: Raise the peak concurrency to "6", type: "input[name=userCount]"}
    - {say: Apply the new load, click: "button[type=submit]"}
    - {say: Open the Failures tab, click: "[role=tab]:has-text('Failures')", then: Message}
    - {say: Clear the statistics gathered so far, click: "button:text-is('Reset')"}
    - {say: End the test, click: "button:text-is('Stop')", then: stopped}
    - {say: Go to where the results can be downloaded, click: "[role=tab]:has-text('Download Data')", then: Download requests CSV}
    - {say: Email the report to the team}
    - {say: Switch to dark mode, click: "header button:has(svg)"}
    - {say: Open "About", click: "button:text-is('About')", then: MIT License}
Flask-AppBuilder:
  start: /login/
  steps:
    - {say: Enter "admin" as the login name, type: "#username"}
    - {say: Type "Walnut-Canal-58" as the password, type: "#password"}
    - {say: Sign in, click: "[type=submit]", then: Ada King}
    - {say: Open the Directory menu, click: "a.dropdown-toggle:has-text('Directory')"}
    - {say: Go to the contacts, click: "a[href='/contacts/list/']", then: Omar Haddad}
    - {say: Create a contact, click: "a[href^='/contacts/add']", then: Add Contact}
    - {say: Name her "Priya Nair", type: "#name"}
    - {say: Enter "07700 900123" as her phone number, type: "#mobile"}
    - {say: Choose "Support" as the team, choose: ".select2-selection"}
    - {say: Tick Subscribed, tick: "#subscribed"}
    - {say: Set her date of birth to "1990-05-17", type: "#birthday input, input#birthday"}
    - {say: Save the contact, click: "button[type=submit]", then: Added Row}
    - {say: Order the list by name, click: "th a:text-is('Name')"}
    - {say: Export the contacts to Excel}
    - {say: View the details of Omar Haddad, click: "tr:has-text('Omar Haddad') a[href*='/show/']", then: Show Contact}
    - {say: Return to the list, click: "a[href='/back']", then: Lena Fischer}
    - {say: Edit Lena Fischer, click: "tr:has-text('Lena Fischer') a[href*='/edit/']", then: Edit Contact}
    - {say: Move her to the "Sales" team, choose: ".select2-selection"}
    - {say: Keep the changes, click: "button[type=submit]", then: Changed Row}
    - {say: Remove Omar Haddad, click: "tr:has-text('Omar Haddad') a:has(.fa-trash, .fa-eraser)", then: sure you want to delete}
    - {say: Confirm the deletion, click: "#modal-confirm-ok", then: Deleted Row}
    - {say: Expand the search panel, click: "a.accordion-toggle", then: Add Filter}
    - {say: Add a filter, click: "button:has-text('Add Filter')"}
    - {say: Filter on the mobile number, click: "a.filter[name=mobile]"}
    - {say: Type "07700" as the value to look for, type: "input.filter_val"}
    - {say: Run the search, click: "#filter_form [type=submit]"}
Django admin, other pages:
  start: /admin/
  steps:
    - {say: Fill in the username with "admin", type: "#id_username"}
    - {say: Use the password "Walnut-Canal-58", type: "#id_password"}
    - {say: Tick the box to stay signed in}
    - {say: Log in, click: "[type=submit]", then: Site administration}
    - {say: Create a group, click: "a[href$='/group/add/']", then: Available permissions}
    - {say: Name the group "Editors", type: "#id_name"}
    - {say: Filter the available permissions by "flat page", type: "#id_permissions_input"}
    - {say: Grant all the permissions that are listed, click: "#id_permissions_add_all"}
    - {say: Save it and carry on editing, click: "[name=_continue]", then: You may edit it again}
    - {say: See the history of this group, click: a.historylink, then: Change history}
    - {say: Add a flat page, click: "a[href$='/flatpage/add/']", then: Advanced options}
    - {say: Type "/about/" as the page's address, type: "#id_url"}
    - {say: Give it the title "About us", type: "#id_title"}
    - {say: Write "We sell teapots." as the body text, type: "#id_content"}
    - {say: Choose "example.com" as the site, choose: "#id_sites"}
    - {say: Expand the advanced options, click: summary, then: Template name}
    - {say: Let only signed-in users see the page, tick: "#id_registration_required"}
    - {say: Save and go back to the list, click: "[name=_save]", then: Select flat page to change}
    - {say: Export the list as CSV}
    - {say: Show only the pages that require registration, click: "#changelist-filter a[href*='registration_required__exact=1']", then: Clear all filters}
    - {say: Go to the list of redirects, click: "a[href$='/redirects/redirect/']", then: Select redirect to change}
    - {say: Add a redirect, click: "a[href$='/redirect/add/']", then: Redirect from}
    - {say: Pick the site "example.com", tick: "#id_site_0"}
    - {say: Enter "/company/" as the old path, type: "#id_old_path"}
    - {say: Redirect it to "/about/", type: "#id_new_path"}
    - {say: Click "Save and add another", click: "[name=_addanother]", then: You may add another redirect}
    - {say: Open the form for changing my password, click: "a[href$='/password_change/']", then: Old password}
    - {say: Type "Walnut-Canal-58" as the current password, type: "#id_old_password"}
    - {say: Type "Harbour-Lantern-74" as the new password, type: "#id_new_password1"}
    - {say: Repeat the new password "Harbour-Lantern-74", type: "#id_new_password2"}
    - {say: Submit the password change, click: "#content [type=submit]", then: Your password was changed}
doccano:  # Built on Vuetify. Its side menu is open only in a window at least 1264 pixels wide.
  start: /auth
  steps:
    - {say: Enter the username "admin", type: "[name=username]"}
    - {say: Type "Walnut-Canal-58" as the password, type: "[name=password]"}
    - {say: Sign in, click: "main button:has-text('Login')", then: Rows per Page}
    - {say: Start a new project, click: "main button:has-text('Create')", then: Create a project}
    - {say: Make it a sequence labeling project, click: ".v-item-group .v-card:has-text('Sequence Labeling')", then: Allow overlapping}
    - {say: Call the project "Place names", type: ".v-input:has-text('Project name') input"}
    - {say: Type "Cities in news stories" as the description, type: ".v-input:has-text('Description') input"}
    - {say: Set the deadline to "2030-05-01"}
    - {say: Shuffle the order of the documents, tick: ".v-input--checkbox:has-text('Randomize') .v-input--selection-controls__input, label:has-text('Randomize')"}
    - {say: Create the project, click: "main button:has-text('Create')", then: Welcome to Doccano}
    - {say: Go to the labels, click: "nav .v-list-item:has-text('Labels')", then: Shortkey}
    - {say: Open the actions menu, click: "button:has-text('Actions')", then: Import Labels}
    - {say: Click "Create Label", click: "[role=menuitem]:has-text('Create Label')", then: Label name}
    - {say: Name the label "City", type: ".v-input:has-text('Label name') input"}
    - {say: Choose "c" as its keyboard shortcut, choose: ".v-select:has-text('Key') .v-input__slot"}
    - {say: Save the label and return to the list, click: "button:has(:text-is('Save'))", then: Shortkey}
    - {say: See who is on the project, click: "nav .v-list-item:has-text('Members')", then: Role}
    - {say: Add a member, click: "main button:has-text('Add')", then: Add Member}
    - {say: Choose "ingrid" as the user, choose: ".v-dialog .v-autocomplete .v-input__slot"}
    - {say: Give her the role "Annotator", choose: ".v-dialog .v-select:has-text('Role') .v-input__slot"}
    - {say: Save the new member, click: ".v-dialog button:has-text('Save')", then: 1-2 of 2}
    - {say: Send ingrid a message}
    - {say: Go back to the list of projects, click: "header button:has-text('Projects')", then: Cities in news stories}
    - {say: Search for "Place", type: "main .v-input:has-text('Search') input"}
    - {say: Select the Place names project, tick: "main .v-simple-checkbox"}
    - {say: Delete the selected project, click: "main button:has-text('Delete')", then: Are you sure}
    - {say: Confirm that it should go, click: ".v-dialog button:has-text('Yes')", then: No data available}
    - {say: Open the account menu at the top right, click: "header button.v-btn--icon:not(.v-btn--fab)", then: Sign Out}
    - {say: Log out, click: "[role=menuitem]:has-text('Sign Out')", then: Login}
Trac:
  start: /
  steps:
    - {say: Report a new bug, click: "a[href$='/newticket']", then: Create New Ticket}
    - {say: Type "Basket loses items" as the summary, type: "#field-summary"}
    - {say: Describe the problem as "It empties after a reload.", type: "#field-description"}
    - {say: Choose "critical" as the priority, choose: "#field-priority"}
    - {say: Schedule it for "milestone2", choose: "#field-milestone"}
    - {say: Tag it with "checkout", type: "#field-keywords"}
    - {say: Mark the ticket as confidential}
    - {say: Create the ticket, click: "[name=submit]", then: Modify Ticket}
    - {say: Add the comment "I cannot reproduce this.", type: "#comment"}
    - {say: Unfold the section for modifying the ticket, click: "a:text-is('Modify Ticket'), a[href='#modify']", then: Change Properties}
    - {say: Mark it as resolved, tick: "#action_resolve"}
    - {say: Choose "worksforme" as the resolution, choose: "#action_resolve_resolve_resolution"}
    - {say: Submit the changes, click: "[name=submit]", then: Oldest first}
    - {say: Look at the roadmap, click: "a[href$='/roadmap']", then: Show completed milestones}
    - {say: Add a milestone, click: "input[value='Add new milestone']", then: Create Milestone}
    - {say: Name it "Spring release", type: "#name"}
    - {say: Give it a due date, tick: "#due"}
    - {say: Save the milestone, click: "input[value='Add milestone']", then: Spring release}
    - {say: Go to the administration pages, click: "a[href$='/admin']", then: Basic Settings}
    - {say: Manage the components, click: "a[href$='/admin/ticket/components']", then: Add Component}
    - {say: Type "payments" as the new component's name, type: "#addcomponent [name=name]"}
    - {say: Make "ingrid" its owner, type: "#addcomponent [name=owner]"}
    - {say: Add the component, click: "#addcomponent [name=add]", then: has been added}
    - {say: Tick component2 for removal, tick: "[name=sel][value=component2]"}
    - {say: Remove the selected items, click: "[name=remove]", then: have been removed}
    - {say: Import components from a spreadsheet}
    - {say: Open my preferences, click: "a[href$='/prefs']", then: Full name}
    - {say: Enter "Ingrid Berg" as my name, type: "#userprefs [name=name]"}
    - {say: Save my preferences, click: "#userprefs [type=submit]", then: have been saved}
    - {say: Type "basket" in the search box, type: "#proj-search"}
    - {say: Run the search, click: "#search [type=submit]", then: Basket loses items}
