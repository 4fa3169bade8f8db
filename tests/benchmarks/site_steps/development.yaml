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
