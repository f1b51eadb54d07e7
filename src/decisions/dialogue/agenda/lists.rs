//! Adds an item to a to-do list, where the built-in agent has no match for the sentence.

use super::AgendaBuilder;
use crate::base::command::{Command, Value};
use crate::base::language::Act;
use crate::decisions::dialogue::Part;
use crate::decisions::dialogue::voice::{Instruction, Words};

impl AgendaBuilder<'_> {
    /// The list is the one that is named, or the only one that isn't for shopping. Returns whether there is one.
    pub(super) fn add_to_list(&mut self, act: &Act) -> bool {
        let Some(item) = act.quoted.clone().filter(|_| act.when.is_now() && !act.is_unsure) else { return false };
        let named = &act.targets[0].named;
        let lists = self.finder.names.entities.iter().map(|known| &known.id).filter(|id| id.domain() == "todo");
        let lists: Vec<_> = lists
            .filter(|id| if named.is_empty() { id.as_str() != "todo.shopping_list" } else { named.contains(id) })
            .cloned()
            .collect();
        if lists.len() != 1 {
            return false;
        }
        let words = Words { key: "list-added".into(), values: vec![("item".into(), item.clone())] }.into();
        let command = Command::Call {
            action: "todo.add_item".into(),
            entities: lists,
            data: vec![("item".into(), Value::Text(item))],
        };
        self.agenda.parts.push(Part::Do(vec![Instruction { command, words }]));
        true
    }
}
